const HEAD = "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n";
const OWN_SINES = ["float", "vec2", "vec3", "vec4"].map(T => `
    ${T} ng_turned(${T} t) {
        t -= round(t);
        t = sign(t) * (0.25 - abs(abs(t) - 0.25)) * 6.28318530718;
        ${T} s = t * t;
        return t * (1.0 + s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362880.0 - s * 2.45e-8)))));
    }
    ${T} ng_sin(${T} x) { return ng_turned(x * 0.159154943092); }
    ${T} ng_cos(${T} x) { return ng_turned(x * 0.159154943092 + 0.25); }
`).join("");

// Cooks a graph's stages on demand, as the engine does: a stage is drawn only when something that it reads has
// changed, and slots commit when the frame advances.
class Player {
    constructor(canvas, graph, numbers) {
        const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
        if (!gl) throw new Error("This page needs WebGL 2.");
        if (!gl.getExtension("EXT_color_buffer_float")) throw new Error("This page needs float render targets.");
        const deepest = gl.getExtension("OES_texture_float_linear") ? gl.RGBA32F : gl.RGBA16F;
        Object.assign(this, { gl, graph, numbers, canvas, stages: graph.stages, values: [...graph.variables] });
        this.formats = { "8": gl.RGBA8, "16": deepest, "16f": gl.RGBA16F, "32f": deepest };
        this.slots = this.stages.filter(stage => stage.kind == "slot");
        this.framebuffer = gl.createFramebuffer();
        this.programs = new Map();
        this.samplers = new Map();
        this.inputs = [];
        this.pulses = [];
        this.fired = [];
        this.serial = this.epoch = 0;
        this.frame = null;
        this.black = this.texture([1, 1], "8");
    }

    async load() {
        for (const stage of this.stages.filter(stage => stage.kind == "baked")) {
            stage.outputs = await Promise.all(stage.images.map(image => image && this.unpack(image)));
        }
        const sines = this.hasTrueSines() ? "#define ng_sin sin\n#define ng_cos cos\n" : OWN_SINES;
        for (const stage of this.stages.filter(stage => stage.kind == "draw")) {
            stage.program = this.program(sines + this.graph.shaders[stage.shader], stage.nodes.join(", "));
        }
    }

    // Some drivers' sines are right to only three places, which shows in a fractal and grows in a loop.
    hasTrueSines() {
        const gl = this.gl, size = [16, 1], pixels = new Uint8Array(64);
        const test = "vec2 p = vec2(sin(gl_FragCoord.x), cos(gl_FragCoord.x)); color = vec4(abs(dot(p, p) - 1.0) > 1e-5);";
        this.copy(this.black, null, size, test);
        gl.readPixels(0, 0, ...size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        return !pixels.some(Boolean);
    }

    // Time

    // Reach a frame by stepping every frame before it: on from here, or from the start if it lies behind.
    goTo(frame) {
        if (this.frame === null || frame < this.frame) {
            for (const slot of this.slots) slot.held = slot.next = undefined;
            this.enter(this.slots.reduce((first, slot) => Math.min(first, slot.start), 0));
        }
        while (this.frame < frame) this.step(this.slots.length ? this.frame + 1 : frame);
    }

    // Take one step and call it this frame, which is how a slow machine keeps to the clock.
    step(frame) {
        if (!this.isSettled) this.settle();
        for (const slot of this.slots) {
            if (slot.next !== undefined && this.frame >= slot.start) slot.held = slot.next;
        }
        this.enter(frame);
    }

    enter(frame) {
        for (const index of this.fired) this.values[index] = 0;
        for (const index of this.pulses) this.values[index] = 1;
        [this.fired, this.pulses] = [this.pulses, []];
        this.frame = frame;
        this.isSettled = false;
        this.feed("frame", frame);
        this.feed("time", frame / this.graph.fps);
    }

    feed(name, value) {
        if (Object.hasOwn(this.graph.feeds, name)) this.values[this.graph.feeds[name]] = Number(value);
    }

    // Cook the picture, and what each slot that it demands will hold next.
    settle() {
        this.epoch++;
        this.visited = new Set();
        this.looped = new Set();
        for (const slot of this.slots) slot.inner = slot.next = undefined;
        const picture = this.output(this.graph.picture);
        for (const slot of this.visited) slot.next = this.output(slot.writer);
        this.isSettled = true;
        return picture;
    }

    // Stages

    output(reference) {
        return Array.isArray(reference) ? this.cook(reference[0])[reference[1]] : this.evaluate(reference)[0];
    }

    evaluate(index) {
        return this.numbers[index](this.values, id => this.cook(id));
    }

    cook(id) {
        const stage = this.stages[id];
        if (stage.epoch !== this.epoch) {
            stage.outputs = this[stage.kind](stage);
            stage.epoch = this.epoch;
        }
        return stage.outputs;
    }

    formula(stage) { return this.evaluate(stage.numbers); }

    baked(stage) { return stage.outputs; }

    input(stage) { return [this.inputs[stage.index]]; }

    select(stage) {
        const index = Math.min(Math.max(this.evaluate(stage.numbers)[0], 0), stage.options.length - 1);
        return [this.output(stage.options[Math.floor(index) || 0])];
    }

    slot(stage) {
        const [steps, reset, ...size] = this.evaluate(stage.numbers);
        stage.steps = steps;
        this.visited.add(stage);
        if (steps > 1 && !this.looped.has(stage.loop)) this.goRound(stage.loop);
        const value = stage.inner ?? (reset ? undefined : stage.held) ?? this.output(stage.initial);
        return [size.length && String(size) != String(value.size) ? this.resampled(stage, value, size) : value];
    }

    // A loop with several steps a frame takes all but its last here.
    goRound(loop) {
        this.looped.add(loop);
        for (let step = 1; ; step++) {
            const written = [];
            for (const slot of this.visited) {
                if (slot.loop === loop) written.push([slot, this.output(slot.writer)]);
            }
            const stepping = written.filter(([slot]) => slot.steps > step);
            if (!stepping.length) return;
            for (const [slot, value] of stepping) slot.inner = value;
            this.epoch++;
        }
    }

    draw(stage) {
        const images = stage.samplers.map(sampler => sampler.image ? this.output(sampler.image) : this.black);
        const numbers = this.evaluate(stage.numbers);
        const signature = String([numbers, images.map(image => image.version)]);
        if (signature === stage.signature) return stage.outputs;
        stage.signature = signature;
        const size = numbers.slice(0, 2), targets = this.targets(stage, size, stage.formats, images);
        this.gl.useProgram(stage.program.gl);
        let start = 2;
        for (const [name, count] of stage.uniforms) stage.program.set(name, numbers.slice(start, start += count));
        stage.samplers.forEach((sampler, unit) => {
            const isExact = sampler.exact && String(images[unit].size) == String(size);
            this.bind(images[unit], unit, isExact ? sampler.exact : sampler.filter, sampler.extend);
            stage.program.set(sampler.name, [unit]);
        });
        this.paint(targets, size, stage.clears);
        return targets;
    }

    resampled(stage, image, size) {
        const targets = this.targets(stage, size, [image.format], [image]);
        this.copy(image, targets, size, "color = c;");
        return targets[0];
    }

    // Textures of a stage's own that no slot holds and that it is not about to read.
    targets(stage, size, formats, reading) {
        const held = new Set([...reading, ...this.slots.flatMap(slot => [slot.held, slot.next, slot.inner])]);
        const isFree = set => !set.some(image => held.has(image));
        stage.sets = (stage.sets ?? []).filter(set => {
            const isStale = isFree(set) && String(set[0].size) != String(size);
            if (isStale) for (const image of set) this.gl.deleteTexture(image.gl);
            return !isStale;
        });
        let set = stage.sets.find(isFree);
        if (!set) stage.sets.push(set = formats.map(format => this.texture(size, format)));
        for (const image of set) image.version = ++this.serial;
        return set;
    }

    // Pictures in and out

    show() {
        const picture = this.settle(), [width, height] = picture.size;
        if (this.canvas.width != width || this.canvas.height != height) Object.assign(this.canvas, { width, height });
        const shown = this.graph.isData ? "color = vec4(c.rgb, 1.0);" : "color = clamp(c, 0.0, 1.0);";
        this.copy(picture, null, picture.size, shown);
        return picture;
    }

    read() {
        const gl = this.gl, { size: [width, height] } = this.show(), pixels = new Uint8Array(width * height * 4);
        gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        const data = new Uint8ClampedArray(pixels.length), row = width * 4;
        for (let y = 0; y < height; y++) data.set(pixels.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
        return { width, height, data };
    }

    setInput(index, source) {
        const gl = this.gl, variables = this.graph.inputs[index].variables;
        const size = source && [
            source.videoWidth || source.naturalWidth || source.width,
            source.videoHeight || source.naturalHeight || source.height,
        ];
        if (source && String(this.inputs[index]?.size) != String(size)) {
            gl.deleteTexture(this.inputs[index]?.gl ?? null);
            this.inputs[index] = this.texture(size, "8");
        }
        if (source) {
            const unpacking = [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL];
            gl.bindTexture(gl.TEXTURE_2D, this.inputs[index].gl);
            for (const setting of unpacking) gl.pixelStorei(setting, true);
            gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, source);
            for (const setting of unpacking) gl.pixelStorei(setting, false);
            this.inputs[index].version = ++this.serial;
        }
        (source ? [1, ...size] : [0]).forEach((value, k) => this.values[variables[k]] = value);
    }

    async unpack({ size, channels, isFloat, data }) {
        const packed = new Blob([Uint8Array.from(atob(data), letter => letter.charCodeAt(0))]).stream();
        const steps = new Uint8Array(await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
        const count = size[0] * size[1], stride = steps.length / count, bytes = new Uint8Array(steps.length);
        for (let plane = 0, k = 0, sum = 0; plane < stride; plane++) {
            for (let pixel = 0; pixel < count; pixel++) bytes[pixel * stride + plane] = sum = (sum + steps[k++]) & 255;
        }
        const Kind = isFloat ? Float32Array : Uint8Array, given = new Kind(bytes.buffer), pixels = new Kind(count * 4);
        for (let k = 0; k < pixels.length; k++) {
            const channel = channels == 1 && k % 4 < 3 ? 0 : k % 4, opaque = isFloat ? 1 : 255;
            pixels[k] = channel < channels ? given[(k >> 2) * channels + channel] : channel == 3 ? opaque : 0;
        }
        return this.texture(size, isFloat ? "32f" : "8", pixels);
    }

    // WebGL

    texture(size, format, pixels = null) {
        const gl = this.gl, texture = gl.createTexture(), type = format == "8" ? gl.UNSIGNED_BYTE : gl.FLOAT;
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texImage2D(gl.TEXTURE_2D, 0, this.formats[format], ...size, 0, gl.RGBA, type, pixels);
        return { gl: texture, size, format, version: ++this.serial };
    }

    bind(image, unit, filter, extend) {
        const gl = this.gl, key = filter + extend;
        if (!this.samplers.has(key)) {
            const sampler = gl.createSampler(), near = filter == "nearest" ? gl.NEAREST : gl.LINEAR;
            const wrap = { repeat: gl.REPEAT, mirror: gl.MIRRORED_REPEAT }[extend] ?? gl.CLAMP_TO_EDGE;
            gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, near);
            gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, filter == "mipmap" ? gl.LINEAR_MIPMAP_LINEAR : near);
            for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.samplerParameteri(sampler, axis, wrap);
            this.samplers.set(key, sampler);
        }
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, image.gl);
        gl.bindSampler(unit, this.samplers.get(key));
        if (filter == "mipmap" && image.mipmapped !== image.version) {
            gl.generateMipmap(gl.TEXTURE_2D);
            image.mipmapped = image.version;
        }
    }

    copy(image, targets, size, statement) {
        const program = this.program(`uniform sampler2D image; uniform vec2 size; out vec4 color;
            void main() { vec4 c = texture(image, gl_FragCoord.xy / size); ${statement} }`);
        this.gl.useProgram(program.gl);
        program.set("size", size);
        this.bind(image, 0, String(image.size) == String(size) ? "nearest" : "linear", "hold");
        this.paint(targets, size);
    }

    paint(targets, size, clears = false) {
        const gl = this.gl, attach = (k, texture) =>
            gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + k, gl.TEXTURE_2D, texture, 0);
        gl.bindFramebuffer(gl.FRAMEBUFFER, targets && this.framebuffer);
        if (targets) gl.drawBuffers(targets.map((target, k) => (attach(k, target.gl), gl.COLOR_ATTACHMENT0 + k)));
        gl.viewport(0, 0, ...size);
        if (clears) gl.clear(gl.COLOR_BUFFER_BIT);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        targets?.forEach((target, k) => attach(k, null));
    }

    program(fragment, name = "") {
        if (this.programs.has(fragment)) return this.programs.get(fragment);
        const gl = this.gl, program = gl.createProgram(), vertex = `
            out vec2 ng_place;
            void main() {
                ng_place = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
                gl_Position = vec4(2.0 * ng_place - 1.0, 0.0, 1.0);
            }`;
        const shaders = [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]].map(([kind, text]) => {
            const shader = gl.createShader(kind);
            gl.shaderSource(shader, HEAD + text);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
            return shader;
        });
        gl.linkProgram(program);
        if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
            throw new Error(`${name}: ${gl.getShaderInfoLog(shaders[1]) || gl.getProgramInfoLog(program)}`);
        }
        const setters = new Map(), methods = this.uniformMethods();
        for (let k = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); k--;) {
            const { name, type, size } = gl.getActiveUniform(program, k), [method, width] = methods.get(type);
            const stem = name.replace(/\[0\]$/, ""), elements = Array.from({ length: size }, (_, i) => `${stem}[${i}]`);
            for (const each of [stem, ...stem == name ? [] : elements]) {
                const place = gl.getUniformLocation(program, each), leading = method.includes("Matrix") ? [false] : [];
                setters.set(each, values => gl[method](place, ...leading, values.slice(0, size * width)));
            }
        }
        this.programs.set(fragment, { gl: program, set: (name, values) => setters.get(name)?.(values) });
        return this.programs.get(fragment);
    }

    uniformMethods() {
        const gl = this.gl, methods = new Map([[gl.SAMPLER_2D, ["uniform1iv", 1]]]);
        for (const n of [1, 2, 3, 4]) {
            for (const [type, code] of [["FLOAT", "f"], ["INT", "i"], ["BOOL", "i"], ["UNSIGNED_INT", "ui"]]) {
                methods.set(gl[n == 1 ? type : `${type}_VEC${n}`], [`uniform${n}${code}v`, n]);
            }
            methods.set(gl[`FLOAT_MAT${n}`], [`uniformMatrix${n}fv`, n * n]);
        }
        return methods;
    }
}
