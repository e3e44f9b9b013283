// The elements round a view's canvases: its buttons, legend, caption and tip. Users' words go in as text.
(() => {
  const viewer = (window.viewer ??= {});
  const KEYS = "Arrows turn or pan, + and − zoom, and 0 resets. N and P step through the nodes, Shift with an arrow moves the pointer, and Enter selects. Space adds a corner to a lasso, and Enter closes it. I isolates, H hides, A shows all, F flies to the selection, and Escape clears it.";
  const BUTTONS = { l: ["Lasso", "Draw round nodes. Or hold Shift"], f: ["Fly to", "Zoom to the selection"], i: ["Isolate", "Show only the selection"], h: ["Hide", "Hide the selection"], a: ["Show all", "Bring back what is hidden"], 0: ["Reset", "Go back to the opening view"] };

  const make = (viewer.make = (tag, properties = {}, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children.filter(Boolean));
    return element;
  });
  // Writing an equal value would still have the page's styles worked out again, at every frame of a film.
  const change = (element, properties) => Object.entries(properties).forEach(([name, value]) => String(element[name]) === String(value) || (element[name] = value));
  const button = (text, onclick, more = {}) => make("button", { type: "button", onclick, ...more }, text);

  viewer.Controls = class {
    constructor(view, element) {
      this.view = view;
      [this.behind, this.canvas, this.front] = [0, 1, 2].map(() => make("canvas"));
      this.tip = make("div", { className: "tip", role: "status" });
      this.stage = make("div", { className: "stage", tabIndex: 0, role: "application", ariaLabel: element.dataset.title, ariaDescription: KEYS }, this.behind, this.canvas, this.front, this.tip);
      const act = (key) => () => view.scene && viewer.ACTIONS[key](view);
      this.buttons = Object.fromEntries(Object.entries(BUTTONS).map(([key, [text, title]]) => [key, button(text, act(key), { title: `${title} (${key.toUpperCase()})` })]));
      this.tools = make("div", { className: "buttons" }, ..."lfiha0".split("").map((key) => this.buttons[key]));
      this.morph = make("input", { type: "range", max: 1, step: 0.01, value: 0, ariaLabel: "Morph between the two spaces", oninput: () => view.setMorph(this.morph.valueAsNumber) });
      this.ends = [0, 1].map((end) => button("", () => view.setMorph(end, true), { title: "Morph the nodes to here (M)" }));
      this.morphing = make("div", { className: "buttons morph" }, this.ends[0], this.morph, this.ends[1]);
      [this.cameras, this.legend, this.words, this.message] = ["buttons cameras", "legend", "words", "message"].map((className) => make("div", { className }));
      this.player = new viewer.Player(view);
      const bar = make("div", { className: "bar" }, this.tools, this.morphing);
      element.replaceChildren(bar, this.cameras, this.stage, this.legend, this.words, this.player.bar, this.message);
      this.showMessage("");
    }

    showMessage(text) {
      this.view.element.classList.add("blank");
      this.message.textContent = text;
      this.player.load(null);
    }

    showProblem(text) {
      if (this.view.scene?.name === this.view.wanted?.scene.name && this.view.payload?.address === undefined) this.words.textContent = text;
      else this.view.clear(text);
    }

    setLasso(isOn) {
      this.buttons.l.ariaPressed = this.isLassoing = isOn;
      this.stage.classList.toggle("lassoing", isOn);
    }

    update() {
      const { view } = this, { scene, marks, arrays, space } = view;
      view.element.classList.toggle("blank", false);
      for (const key of "fih") change(this.buttons[key], { hidden: !marks.selected });
      change(this.buttons.a, { hidden: !marks.hidden });
      change(this.morphing, { hidden: !scene.other_space });
      change(this.morph, { value: view.morph });
      [scene.space, scene.other_space].forEach((own, end) => change(this.ends[end], { textContent: own?.name ?? "", ariaPressed: view.morph === end }));
      const hidden = marks.hidden && view.painted.shapes.reduce((sum, size, place) => sum + (place % 4 === 0 && !size), 0);
      const sizing = arrays.sizing?.sized_by ?? scene.sized_by;
      const still = !view.deck && "This is a still picture, as WebGL is off in this browser or its graphics card is not supported.";
      change(this.words, { textContent: [still, scene.words, sizing && `Size: ${sizing}.`, hidden && `${hidden.toLocaleString("en")} hidden.`].filter(Boolean).join(" ") });
      view.element.classList.toggle("still", !view.deck);
      const names = space.cameras.map(({ name }) => name).filter(Boolean);
      if (this.cameras.textContent !== names.join("")) {
        this.cameras.replaceChildren(...names.map((name, place) => button(name, () => view.moveTo(view.space.cameras[place]), { ariaLabel: `${name} view` })));
      }
      if (this.explained !== arrays.colours) this.legend.replaceChildren(...this.legendOf((this.explained = arrays.colours), arrays.palette));
    }

    legendOf({ title, legend, more, ticks }, palette) {
      const { view } = this, parts = ticks.length || legend.length ? [make("strong", {}, title)] : [];
      if (ticks.length) {
        const labels = ticks.map(([place, text]) => make("span", { style: `left: ${100 * place}%` }, text));
        parts.push(make("div", { className: "scale", style: `--colours: ${palette.filter((_, code) => code % 23 === 1)}` }, ...labels));
      }
      for (const [code, name] of legend) {
        const select = () => view.link.select(view, viewer.bitsWhere(view.scene.count, (node) => view.arrays.codes[node] === code));
        parts.push(button(name, select, { style: `--colour: ${palette[code]}`, title: `Select ${title}: ${name}` }));
      }
      return more ? [...parts, `and ${more.toLocaleString("en")} more`] : parts;
    }

    async showTip(node, where) {
      const { view, tip } = this;
      tip.replaceChildren();
      if (node === null) return;
      const { colours, values } = view.arrays;
      const [name, value] = await Promise.all(["names", `values/${values}`].map((part) => view.inBlock(part, node).catch(() => null)));
      if (view.hovered !== node) return;
      tip.replaceChildren(make("strong", {}, name ?? `Node ${node + 1}`), value === null ? "" : `${colours.title.replace(/ \((log|rank)\)$/, "")}: ${value}`);
      const [x, y] = where, left = Math.max(0, Math.min(x + 12, view.lens.width - tip.offsetWidth));
      tip.style.translate = `${left}px ${y > 60 ? y - 12 - tip.offsetHeight : y + 18}px`;
    }

    // Without WebGL the server draws it, as it does for a download.
    showStill(width, height) {
      const { payload, viewing, scene } = this.view;
      if (!payload.address) return;
      const theme = document.documentElement.dataset.mantineColorScheme ?? "light";
      const body = JSON.stringify({ viewing, width, height, theme }), asked = (this.asked = {});
      clearTimeout(this.waiting);
      this.waiting = setTimeout(async () => {
        const response = await fetch(payload.address.replace("PART", "still"), { method: "POST", headers: { "Content-Type": "application/json" }, body });
        const picture = await response.blob();
        if (asked !== this.asked) return;
        URL.revokeObjectURL(this.stage.querySelector("img")?.src);
        this.stage.replaceChildren(make("img", { src: URL.createObjectURL(picture), alt: `${this.stage.ariaLabel}: ${scene.count} nodes` }));
        this.view.isDrawn = true;
      }, 150);
    }
  };
})();
