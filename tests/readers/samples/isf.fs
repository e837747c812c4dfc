/*{
    "DESCRIPTION": "Größe: any",
    "CATEGORIES": ["Test"],
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "amount", "TYPE": "float", "DEFAULT": 0.75, "MIN": 0.25, "MAX": 1.5},
        {"NAME": "pick", "TYPE": "long", "VALUES": [1, 2], "LABELS": ["a", "b"], "DEFAULT": 2},
        {"NAME": "at", "TYPE": "point2D", "DEFAULT": [0.25, 0.5]},
        {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0.5, 0, 1]},
        {"NAME": "bang", "TYPE": "event"}
    ],
    "PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true, "WIDTH": "floor($WIDTH / 2.0)"}, {}]
}*/
#define SHARE(x) ((x) * 0.25)
void main() {
    vec4 before = IMG_NORM_PIXEL(sum, isf_FragNormCoord);
    if (PASSINDEX == 0) gl_FragColor = before + SHARE(tint) * amount;
    else gl_FragColor = vec4(before.rg + at * float(pick), TIME + IMG_THIS_PIXEL(inputImage).r, 1.0);
}
