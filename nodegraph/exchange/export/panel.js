// The page's API, its controls and its clock. All that the graph says is shown as text, never as markup.
const graph = JSON.parse(document.getElementById("graph").textContent);
const canvas = document.querySelector("canvas"), form = document.querySelector("form");
const query = new URLSearchParams(location.search);
const refreshers = [], videos = new Map(), opened = new Map();
let player, origin = null, isPlaying = !query.has("paused"), isDirty = true;

function find(list, name, kind) {
    const index = list.findIndex(each => (each.name ?? each[0]) === name);
    if (index < 0) throw new Error(`unknown ${kind} '${name}'`);
    return index;
}

function numbersOf(control, value) {
    if (control.type == "menu" && typeof value == "string") return [find(control.options.map(o => [o]), value, "option")];
    const hex = control.type == "color" && /^#((?:[0-9a-f]{2}){3,4})$/i.exec(value);
    let numbers = hex ? hex[1].match(/../g).map(pair => parseInt(pair, 16) / 255) : [value].flat().map(Number);
    if (control.type == "color" && numbers.length == 3) numbers.push(1);
    if (numbers.length == 1) numbers = control.variables.map(() => numbers[0]);
    if (numbers.length != control.variables.length || !numbers.every(Number.isFinite)) {
        throw new Error(`parameter '${control.name}' takes ${control.variables.length} number(s)`);
    }
    const [low, high] = control.options ? [0, control.options.length - 1] : [control.min, control.max];
    numbers = numbers.map(number => Math.min(Math.max(number, low ?? -Infinity), high ?? Infinity));
    return ["int", "menu"].includes(control.type) ? numbers.map(Math.round) : numbers;
}

function changed() {
    isDirty = true;
    for (const refresh of refreshers) refresh();
}

const nodegraph = window.nodegraph = {
    parameters: graph.controls.map(({ variables, ...control }) => control),
    presets: graph.presets.map(([name]) => name),
    inputs: graph.inputs.map(input => input.name),
    get(name) {
        const control = graph.controls[find(graph.controls, name, "parameter")];
        const values = control.variables.map(index => player.values[index]);
        return control.options ? control.options[values[0]] : values.length > 1 ? values : values[0];
    },
    set(name, value) {
        const control = graph.controls[find(graph.controls, name, "parameter")], numbers = numbersOf(control, value);
        if (control.type == "pulse") player.pulses.push(...numbers[0] ? control.variables : []);
        else control.variables.forEach((index, k) => player.values[index] = numbers[k]);
        changed();
    },
    preset(name) {
        for (const [parameter, value] of graph.presets[find(graph.presets, name, "preset")][1]) this.set(parameter, value);
    },
    feed(name, value) { player.feed(name, value); changed(); },
    setInput(name, source) {
        const index = find(graph.inputs, name ?? graph.inputs[0]?.name, "input");
        player.setInput(index, source);
        videos.set(index, source instanceof HTMLVideoElement && source);
        changed();
    },
    resize(width, height) {
        if (!graph.size) throw new Error("this graph has a fixed size");
        [width, height].forEach((side, k) => player.values[graph.size[k]] = Math.max(Math.round(side), 1));
        changed();
    },
    play() { isPlaying = true; origin = null; changed(); },
    pause() { isPlaying = false; changed(); },
    render(frame = player.frame ?? 0) {
        this.pause();
        player.goTo(frame);
        return player.read();
    },
};

function element(parent, tag, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function row(text, help) {
    const label = element(form, "label", { title: help ?? "" });
    element(label, "span", { textContent: text });
    return label;
}

function slider(text, help, [min, max], step, get, set) {
    const label = row(text, help), input = element(label, "input", { type: "range", min, max, step });
    const output = element(label, "output");
    input.oninput = () => set(input.valueAsNumber);
    refreshers.push(() => { input.value = get(); output.value = +get().toPrecision(3); });
}

function addControl(control) {
    const { name, type, help, variables } = control, text = control.label || name;
    const values = () => variables.map(index => player.values[index]);
    const setPart = (k, value) => nodegraph.set(name, values().with(k, value));
    if (type == "pulse") {
        element(row(text, help), "button", { type: "button", textContent: "Pulse", onclick: () => nodegraph.set(name, 1) });
    } else if (type == "menu") {
        const menu = element(row(text, help), "select", { onchange: () => nodegraph.set(name, menu.selectedIndex) });
        for (const option of control.options) element(menu, "option", { textContent: option });
        refreshers.push(() => menu.selectedIndex = values()[0]);
    } else if (type == "bool" && variables.length == 1) {
        const box = element(row(text, help), "input", { type: "checkbox", onchange: () => nodegraph.set(name, box.checked) });
        refreshers.push(() => box.checked = values()[0]);
    } else if (type == "color" && variables.length == 4) {
        const well = element(row(text, help), "input", { type: "color" });
        const hex = value => Math.round(255 * Math.min(Math.max(value, 0), 1)).toString(16).padStart(2, "0");
        well.oninput = () => nodegraph.set(name, well.value + hex(values()[3]));
        refreshers.push(() => well.value = "#" + values().slice(0, 3).map(hex).join(""));
        slider(`${text} opacity`, help, [0, 1], "any", () => values()[3], value => setPart(3, value));
    } else {
        values().forEach((value, k) => {
            const [low, high] = control.range ?? [control.min ?? Math.min(0, 2 * value), control.max ?? Math.max(1, 2 * value)];
            const part = variables.length == 1 ? text : `${text} ${variables.length > 4 ? k : "xyzw"[k]}`;
            const ends = [Math.min(low, value), Math.max(high, value)];
            slider(part, help, ends, type == "int" ? 1 : "any", () => values()[k], value => setPart(k, value));
        });
    }
}

async function openFile(name, file) {
    const source = document.createElement(file.type.startsWith("video") ? "video" : "img");
    Object.assign(source, { src: URL.createObjectURL(file), muted: true, loop: true });
    await (source.play ? source.play() : source.decode()).catch(() => { throw new Error(`Cannot open ${file.name}.`); });
    nodegraph.setInput(name, source);
    const former = opened.get(name);
    opened.set(name, source);
    former?.pause?.();  // Or a clip that is no longer shown would be decoded for ever.
    if (former) URL.revokeObjectURL(former.src);
    document.querySelector("[role=alert]").hidden = true;
}

function takeDrops(target, name) {
    target.ondragover = event => event.preventDefault();
    target.ondrop = event => {
        event.preventDefault();
        event.stopPropagation();
        if (event.dataTransfer.files[0]) openFile(name, event.dataTransfer.files[0]).catch(fail);
    };
}

function buildPanel() {
    const { description, author, license } = graph.about;
    if (description) element(form, "p", { textContent: description });
    if (graph.presets.length) {
        const menu = element(row("Preset"), "select", { onchange: () => {
            for (const control of graph.controls) nodegraph.set(control.name, control.variables.map(k => graph.variables[k]));
            if (menu.selectedIndex) nodegraph.preset(nodegraph.presets[menu.selectedIndex - 1]);
        } });
        for (const name of ["Default", ...nodegraph.presets]) element(menu, "option", { textContent: name });
    }
    for (const group of new Set(["", ...graph.controls.map(control => control.group ?? "")])) {
        if (group) element(form, "h2", { textContent: group });
        graph.controls.filter(control => (control.group ?? "") == group).forEach(addControl);
    }
    const heard = Object.keys(graph.feeds).filter(name => !/^(time|frame|mouse_.*|bin\d+)$/.test(name));
    if (heard.length) element(form, "h2", { textContent: "Sound" });
    for (const name of heard) {
        const isCount = /index|tempo|_in_/.test(name), get = () => player.values[graph.feeds[name]];
        slider(name, "", [0, isCount ? 200 : 1], isCount ? 1 : "any", get, value => nodegraph.feed(name, value));
    }
    if (graph.inputs.length) {
        element(form, "h2", { textContent: "Drop a picture or a clip" });
        takeDrops(document.body, graph.inputs[0].name);
    }
    for (const { name, help } of graph.inputs) {
        const label = row(name, help), chooser = element(label, "input", { type: "file", accept: "image/*,video/*" });
        chooser.onchange = () => chooser.files[0] && openFile(name, chooser.files[0]).catch(fail);
        takeDrops(label, name);
    }
    const button = element(form, "button", { type: "button", onclick: () => isPlaying ? nodegraph.pause() : nodegraph.play() });
    refreshers.push(() => button.textContent = isPlaying ? "Pause" : "Play");
    if (author || license) element(form, "p", { textContent: [author, license].filter(Boolean).join(" \u00b7 ") });
    changed();
}

function followPointer(event) {
    const box = canvas.getBoundingClientRect(), scale = Math.min(box.width / canvas.width, box.height / canvas.height);
    player.feed("mouse_x", 0.5 + (event.clientX - box.left - box.width / 2) / (canvas.width * scale));
    player.feed("mouse_y", 0.5 - (event.clientY - box.top - box.height / 2) / (canvas.height * scale));
    ["left", "right", "middle"].forEach((name, bit) => player.feed(`mouse_${name}`, event.buttons >> bit & 1));
    isDirty = true;
}

function tick(now) {
    if (isPlaying) {
        if (player.frame === null) player.goTo(0);
        // Half a frame ahead, so that a display at the graph's own rate never lands on the edge between two.
        origin ??= now - (player.frame + 0.5) * 1000 / graph.fps;
        const frame = Math.floor((now - origin) / 1000 * graph.fps);
        if (frame > player.frame) {
            videos.forEach((video, index) => video && player.setInput(index, video));
            player.step(frame);
            isDirty = true;
        }
    }
    if (isDirty && player.frame !== null) player.show();
    isDirty = false;
    requestAnimationFrame(tick);
}

function fail(error) {
    Object.assign(document.querySelector("[role=alert]"), { hidden: false, textContent: error.message });
}

nodegraph.ready = (async () => {
    document.body.classList.toggle("bare", query.has("bare"));
    player = new Player(canvas, graph, NUMBERS);
    await player.load();
    canvas.onpointermove = canvas.onpointerdown = canvas.onpointerup = followPointer;
    canvas.ondblclick = () => document.fullscreenElement ? document.exitFullscreen() : canvas.requestFullscreen();
    canvas.addEventListener("webglcontextlost", () => fail(new Error("The graphics driver was reset. Reload the page.")));
    buildPanel();
    requestAnimationFrame(tick);
    return nodegraph;
})();
nodegraph.ready.catch(fail);
