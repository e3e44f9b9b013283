// One scene on screen: its arrays, its camera and its animations.
(() => {
  const viewer = (window.viewer ??= {});
  const USUAL_SCALE = 400;
  const ANIMATION_MS = 550;
  const REST_MS = 180;
  const IDLE_MS = 500;
  const FRAME_MS = 45;
  const CROWD = 20000;
  const MOST_RINGED = 12;
  const FOG = 0.36;
  const isCalm = () => matchMedia("(prefers-reduced-motion)").matches;
  const settled = async (promises) => Object.fromEntries(await Promise.all(Object.entries(promises).map(async ([name, part]) => [name, await part])));

  viewer.View = class {
    morph = 0;
    hovered = null;
    lasso = [];
    animations = new Map();

    // A click selects a "node" or its "group". With "report", clicks and lassos select nothing.
    constructor(element, link, picks) {
      Object.assign(this, { element, link, picks });
      this.controls = new viewer.Controls(this, element);
      link.views.add(this);
      viewer.handleInput(this, this.controls.stage);
      this.watchers = [new ResizeObserver(() => this.draw()), new MutationObserver(() => this.draw())];
      this.watchers[0].observe(this.controls.stage);
      this.watchers[1].observe(document.documentElement, { attributeFilter: ["data-mantine-color-scheme"] });
    }

    destroy() {
      this.watchers.forEach((watcher) => watcher.disconnect());
      this.link.views.delete(this);
      this.clear("");
      this.deck?.finalize();
    }

    tell(name, detail) {
      this.element.dispatchEvent(new CustomEvent(`viewer-${name}`, { detail, bubbles: true }));
    }

    clear(message) {
      this.payload = this.scene = this.wanted = null;
      this.animations.clear();
      this.controls.showMessage(message);
    }

    async show(payload) {
      const { film, name } = payload.scene, { player } = this.controls, goesOn = film?.curves && player.film && name === this.payload?.scene.name;
      const own = (this.payload = { ...payload, awaits: (part) => own === this.payload && player.needs(part) });
      if (goesOn) return player.goOn(film);
      this.wanted = { scene: payload.scene, part: viewer.partsOf(own, payload.scene) };
      this.curves = null;
      player.load(film);
      await this.refresh();
      if (film?.plays && film === player.film && !player.playing && !isCalm()) player.play();
    }

    async showFrame(frame) {
      const { payload } = this, { batch: size, moments } = payload.scene.film, { playing } = this.controls.player;
      const batch = await viewer.batchOf(payload, frame), scene = batch.scenes[frame % size];
      if (payload !== this.payload) return;
      if (playing && frame - (frame % size) + size < moments.length) viewer.batchOf(payload, frame + size);
      this.wanted = { scene, part: viewer.partsOf(payload, scene, `frame/${frame}/`, batch), isFrame: true };
      this.curves = batch.curves;
      if (playing) this.keepMoving();
      await this.refresh();
    }

    // Gathers what the scene and the link's state call for, and draws it unless something newer has come.
    async refresh() {
      if (!this.wanted) return;
      const turn = (this.turn = {}), { scene, part, isFrame } = this.wanted;
      this.element.ariaBusy = true;
      try {
        const [arrays, marks] = await Promise.all([this.arraysOf(scene, part), this.marksOf(scene, part), this.start()]);
        if (turn === this.turn && this.wanted) this.take(scene, part, arrays, marks, isFrame);
      } catch ({ message }) {
        if (turn === this.turn) this.controls.showProblem(message);
      }
      if (turn === this.turn) this.element.ariaBusy = false;
    }

    async arraysOf(scene, part) {
      const { colour, colour_scale: colourScale, size, size_scale: sizeScale } = this.link.look;
      const given = (name) => (scene.hashes[name] ? part(name) : undefined);
      const all = (names, prefix = "") => Object.fromEntries(names.map((name) => [name, given(prefix + name)]));
      const place = (key) => scene.columns.findIndex((column) => column.key === key);
      const style = (key, scale) => (place(key) < 0 ? "own" : `${place(key)}-${(scene.columns[place(key)].scaled && scale) || "linear"}`);
      const sizing = scene.columns[place(size)]?.scaled && style(size, sizeScale);
      const meshes = Array.from({ length: scene.meshes }, (_, mesh) => settled(all(["vertices", "triangles", "normals", "nodes"], `mesh/${mesh}/`)));
      const arrays = await settled({
        ...all(["points", "flags", "headings", "edges", "opacities", "arrows", "scales"]),
        groups: part("codes/own"),
        codes: part(`codes/${style(colour, colourScale)}`),
        colours: part(`colours/${style(colour, colourScale)}`),
        sizes: sizing ? part(`codes/${sizing}`) : given("sizes"),
        sizing: sizing && part(`colours/${sizing}`),
        other: scene.other_space && this.wantsOther && part("other"),
        meshes: Promise.all(meshes),
      });
      const palette = arrays.colours.palette ?? arrays.scales.gradient;
      return { ...arrays, palette, sizeSteps: sizing && arrays.scales.sizes, values: place(colour) < 0 ? "own" : place(colour) };
    }

    // A small selection is ringed and named, and so is the start of a path.
    async marksOf(scene, part) {
      const marks = this.link.marksFor(scene), few = [];
      for (let node = 0; marks.selected && node < scene.count && few.length <= MOST_RINGED; node++) if (viewer.hasBit(marks.selected, node)) few.push(node);
      const ringed = few.length > MOST_RINGED ? [] : few.length ? few : marks.path.slice(0, 1);
      const named = await Promise.all(ringed.map(async (node) => [node, await this.inBlock("names", node, scene, part)]));
      return { ...marks, ringed, named, focus: few.length === 1 ? few[0] : null };
    }

    async inBlock(name, node, { block } = this.scene, part = this.part) {
      return (await part(`${name}/${Math.floor(node / block)}`))[node % block];
    }

    take(scene, part, arrays, marks, isFrame) {
      const [before, from, camera] = [this.scene, this.nodes?.positions, this.camera];
      const isSame = before?.name === scene.name, moved = arrays.points !== this.arrays?.points || (this.morph && arrays.other !== this.arrays.other);
      Object.assign(this, { scene, part, arrays, marks, painted: viewer.paintNodes(arrays, marks) });
      this.meshes = arrays.meshes.map((mesh, place) => (!mesh.nodes && this.meshes?.[place]?.positions === mesh.vertices ? this.meshes[place] : viewer.paintMesh(mesh, this.painted)));
      if (!isSame || !arrays.other) this.morph = 0;
      if (!isSame && !isFrame) Object.assign(this, { cameras: [], cost: null, hasFlown: false }).animations.clear();
      if (scene !== before) {
        this.hovered = null;
        // A camera that the user has moved stays, if it looks at the same kind of space.
        const [now, earlier] = [scene, before ?? {}].map(({ space, other_space: other }) => [space, other]);
        this.cameras = now.map((space, end) => (this.cameras[end]?.isMoved && space?.name === earlier[end]?.name && space.flat === earlier[end].flat ? this.cameras[end] : space?.cameras[0]));
      }
      this.controls.update();
      const [to, goal] = this.morphed();
      if (isSame && moved && !isFrame && from.length === to.length) {
        this.animate("view", (share) => this.place(viewer.mixPoints(from, to, share), viewer.mixCameras(camera, goal, share)));
      } else if (this.animations.has("view")) this.place(from, camera);
      else this.place(to, goal);
    }

    morphed() {
      const { morph, arrays, cameras } = this;
      return morph ? [viewer.mixPoints(arrays.points, arrays.other, morph), viewer.mixCameras(...cameras, morph)] : [arrays.points, cameras[0]];
    }

    async setMorph(morph, animated = false) {
      this.wantsOther = true;
      if (!this.arrays.other) await this.refresh();
      const from = this.morph, step = (share) => {
        this.morph = this.arrays.other ? from + share * (morph - from) : 0;
        this.controls.update();
        this.place(...this.morphed());
      };
      this.animate("view", step, animated ? 3 * ANIMATION_MS : 0);
      this.keepMoving();
    }

    place(positions, camera) {
      const { headings, edges } = this.arrays;
      this.nodes = { positions, ...this.painted, ...(headings && { headings }) };
      this.edges = edges?.length ? viewer.paintEdges(this.arrays, this.nodes, this.marks.focus) : null;
      Object.assign(this, { camera, thin: null }).draw();
    }

    get space() {
      return this.morph > 0.5 ? this.scene.other_space : this.scene.space;
    }

    setCamera(camera, isMoved = true) {
      this.camera = { ...camera, isMoved };
      this.cameras = this.cameras.map((own, end) => (this.morph === 1 - end ? own : this.camera));
      this.keepMoving();
      this.draw();
    }

    // The opening camera, and only that, follows the scene as it changes.
    moveTo(camera) {
      const from = this.camera, isMoved = camera !== this.space.cameras[0];
      this.hasFlown = false;
      this.animate("camera", (share) => this.setCamera(viewer.mixCameras(from, camera, share), isMoved));
    }

    flyTo() {
      if (!this.marks?.selected || !this.lens || this.arrays.meshes.some(({ nodes }) => nodes)) return;
      const [low, high] = [[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]];
      this.lens.each(this.nodes.positions, (node, x, y, depth) => {
        if (!this.nodes.shapes[4 * node] || this.nodes.shapes[4 * node + 1]) return;
        [x, y, depth].forEach((part, axis) => ((low[axis] = Math.min(low[axis], part)), (high[axis] = Math.max(high[axis], part))));
      });
      if (low[0] > high[0]) return;
      const { right, up, towards, scale, width, height } = this.lens, [x, y, depth] = low.map((end, axis) => (end + high[axis]) / 2);
      const target = this.camera.target.map((part, axis) => part + (right[axis] * (x - width / 2) - up[axis] * (y - height / 2)) / scale + towards[axis] * depth);
      const least = Math.min(0.3, 6 / Math.sqrt(this.scene.count) + 0.03);
      this.moveTo({ ...this.camera, target, reach: [0, 1].map((axis) => Math.max(least, (0.62 * (high[axis] - low[axis])) / scale)) });
      this.hasFlown = true;
    }

    animate(name, step, duration = ANIMATION_MS) {
      const began = performance.now() - 16, frame = () => {
        if (this.animations.get(name) !== frame) return;
        const share = isCalm() || !duration ? 1 : Math.min(1, (performance.now() - began) / duration);
        if (share < 1) this.keepMoving(), requestAnimationFrame(frame);
        else this.animations.delete(name);
        step(share * share * (3 - 2 * share));
      };
      this.animations.set(name, frame);
      frame();
    }

    keepMoving() {
      clearTimeout(this.moving);
      this.moving = setTimeout(() => ((this.moving = null), this.draw()), REST_MS);
    }

    start() {
      return (this.started ??= viewer.loadDeck().then(() => {
        const gl = this.controls.canvas.getContext("webgl2", { antialias: false, powerPreference: "high-performance" });
        if (!gl) return;
        this.deck = new deck.Deck({
          canvas: this.controls.canvas,
          views: new deck.OrbitView({ orbitAxis: "Z", orthographic: true }),
          viewState: { target: [0, 0, 0], zoom: 0 },
          getCursor: () => "inherit",
          onViewStateChange: ({ viewState: { rotationOrbit, rotationX, target, zoom } }) => {
            this.animations.delete("camera");
            const reach = this.camera.reach.map((side) => (side * this.lens.scale) / 2 ** zoom);
            this.setCamera({ azimuth: -rotationOrbit, elevation: rotationX, target: [...target], reach });
          },
          onBeforeRender: () => (this.began = performance.now()),
          onAfterRender: () => this.afterRender(gl),
        });
      }));
    }

    radius(node) {
      return (this.diameter * this.nodes.shapes[4 * node]) / 64;
    }

    draw() {
      const { clientWidth: width, clientHeight: height } = this.controls.stage, { scene } = this;
      if (!scene || !width || !height) return;
      const style = getComputedStyle(this.element), colour = (name) => style.getPropertyValue(`--${name}`).trim();
      this.theme = { surface: colour("surface"), text: colour("text"), quiet: colour("quiet"), font: style.fontFamily };
      const lens = (this.lens = new viewer.Lens(this.camera, width, height));
      this.diameter = Math.min(scene.diameter * (lens.scale / USUAL_SCALE) ** scene.growth, 40);
      if (!this.deck) return this.controls.showStill(width, height);

      // Lines are a pixel wide and jagged, so a scene that is quick to draw is drawn finer than the screen.
      const ratio = Math.max(devicePixelRatio, !this.moving && scene.count < CROWD ? 2 : 1);
      const surface = viewer.rgb(this.theme.surface).map((part) => part / 255), opacity = (this.link.look.glass_opacity ?? scene.glass_opacity) * (1 - this.morph);
      const depth = [scene.space, scene.other_space].map((space) => (space?.flat ? 0 : FOG));
      const look = { surface, opacity, diameter: ratio * this.diameter, towards: lens.towards, right: lens.right, fog: depth[0] + this.morph * (depth[1] - depth[0]) };
      const kind = this.nodes.headings ? "darts" : this.diameter < 2.6 && !this.arrays.sizes ? "specks" : "balls";
      this.isThinned = !!this.moving && this.cost > 1.5 * FRAME_MS;
      if (this.isThinned) this.thin ??= viewer.thinned(this.nodes, Math.max(CROWD, (scene.count * FRAME_MS) / this.cost / 1.5));
      else this.whole = this.nodes;
      const layers = [
        this.edges && viewer.layer("edges", "lines", this.edges.lines, look, !this.isThinned),
        this.edges?.heads.positions.length > 0 && viewer.layer("arrows", "darts", this.edges.heads, { ...look, diameter: ratio * Math.min(Math.max(this.diameter * 0.7, 6), 10) }),
        scene.diameter > 0 && viewer.layer("nodes", kind, this.whole, look, !this.isThinned),
        this.isThinned && viewer.layer("some", kind, this.thin, look),
        ...this.meshes.map((mesh, place) => viewer.layer(`mesh ${place}`, this.arrays.meshes[place].nodes ? "solid" : "glass", mesh, look, opacity > 0 || !!this.arrays.meshes[place].nodes)),
      ];
      const isFlat = this.space.flat && this.morph % 1 === 0, { azimuth, elevation, target } = this.camera;
      const controller = { keyboard: false, doubleClickZoom: false, dragMode: isFlat ? "pan" : "rotate", dragRotate: !isFlat, touchRotate: !isFlat };
      const viewState = { rotationOrbit: -azimuth, rotationX: elevation, target, zoom: Math.log2(lens.scale), minZoom: 5, maxZoom: 22 };
      this.isDrawn = false;
      this.deck.setProps({ layers, viewState, controller, useDevicePixels: ratio });
      clearTimeout(this.idling);
      this.deck.animationLoop?.start();
    }

    afterRender(gl) {
      // deck.gl would go on asking for every frame, which keeps a core awake for a picture at rest.
      clearTimeout(this.idling);
      this.idling = setTimeout(() => this.deck.animationLoop?.stop(), IDLE_MS);
      if (!this.scene) return;
      // Reading a pixel waits for the drawing, which tells how slow this device is at a crowd of this size.
      if (this.scene.count + (this.arrays.opacities?.length ?? 0) > CROWD && !this.isThinned && !this.cost && this.moving) {
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        this.cost = performance.now() - this.began;
      }
      viewer.drawGuides(this.controls.behind, this.lens, this.space, Math.abs(2 * this.morph - 1) ** 4);
      this.drawMarks();
      this.isDrawn = true;
      this.tell("drawn");
    }

    drawMarks() {
      if (this.scene && this.deck) this.words = viewer.drawMarks(this.controls.front, this, this.space, Math.abs(2 * this.morph - 1) ** 4);
    }

    // What components/scene/viewing.py needs to draw the same picture.
    get viewing() {
      const { selected, hidden, path, crosshair } = this.marks, { azimuth, elevation, target, reach } = this.camera;
      const marks = { selected: viewer.toBase64(selected), hidden: viewer.toBase64(hidden), path, crosshair };
      return { ...this.link.look, ...marks, camera: { azimuth, elevation, target, reach }, morph: this.morph, frame: this.controls.player.frame };
    }
  };
})();
