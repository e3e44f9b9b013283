// Hovering, clicking and lassoing, by pointer and by keyboard. deck.gl's controller turns, pans and zooms.
(() => {
  const viewer = (window.viewer ??= {});
  const CLICK_PIXELS = 4;
  const [TURN_DEGREES, STEP_PIXELS] = [10, 12];
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  // The nodes or, on a painted surface, the vertices that face the eye.
  function targets(view) {
    const { shapes, positions } = view.nodes, { towards } = view.lens, mesh = view.arrays.meshes.find(({ nodes }) => nodes);
    if (!mesh) return { points: positions, nodeAt: (place) => place, radius: (node) => shapes[4 * node] && Math.max(view.radius(node), view.scene.leaders.includes(node) ? 6 : 1.5) };
    const faces = (vertex) => towards.reduce((sum, part, axis) => sum + part * mesh.normals[3 * vertex + axis], 0) > 0;
    return { points: mesh.vertices, nodeAt: (vertex) => mesh.nodes[vertex], radius: (vertex) => (faces(vertex) && shapes[4 * mesh.nodes[vertex]] !== 0 ? 3 : 0) };
  }

  function nodeUnder(view, where) {
    const { points, nodeAt, radius } = targets(view), { leaders } = view.scene;
    const raised = (place) => 2 * leaders.includes(nodeAt(place)) - 2 * !!view.nodes.shapes[4 * nodeAt(place) + 1];
    const place = view.lens.nearest(points, where, radius, raised);
    return place === null || nodeAt(place) < 0 ? null : nodeAt(place);
  }

  function hover(view, node, where) {
    if (node === view.hovered) return;
    view.hovered = node;
    view.drawMarks();
    view.controls.showTip(node, where);
  }

  // With `adds`, a click turns its nodes on or off in the selection, and a lasso joins them to it.
  function pick(view, isPicked, point, adds) {
    const before = adds && view.marks.selected, drops = before && point !== null && viewer.hasBit(before, point);
    const nodes = viewer.bitsWhere(view.scene.count, isPicked).map((bits, place) => (!before ? bits : drops ? before[place] & ~bits : before[place] | bits));
    if (view.picks !== "report") view.link.select(view, nodes, point);
    else view.tell("picked", { of: view.scene.name, selected: viewer.toBase64(nodes), point, at: Math.random() });
  }

  function click(view, node, adds) {
    const { groups } = view.arrays;
    if (node !== null) pick(view, (other) => other === node || (view.picks === "group" && groups[other] === groups[node]), node, adds);
    else if (view.marks.selected && !adds) view.link.select(view, null);
  }

  function closeLasso(view, adds) {
    const { points, nodeAt, radius } = targets(view), inside = new Uint8Array(view.scene.count);
    view.lens.enclosed(points, view.lasso, (place) => (inside[nodeAt(place)] ||= radius(place) > 0));
    view.lasso = [];
    view.controls.setLasso(false);
    pick(view, (node) => inside[node], null, adds);
  }

  // The named nodes come first, and then all the others.
  function stepThrough(view, step) {
    const { named, count } = view.scene, length = named.length + count;
    for (let tries = 0; tries < length; tries++) {
      view.visited = ((view.visited ?? -(step > 0)) + step + length) % length;
      const node = named[view.visited]?.[0] ?? view.visited - named.length;
      if (!view.nodes.shapes[4 * node]) continue;
      view.pointer = view.lens.at(view.nodes.positions, node).slice(0, 2);
      return hover(view, node, view.pointer);
    }
  }

  function moveByKey(view, [dx, dy], isPointer) {
    const { camera, lens } = view;
    if (isPointer) {
      const [x, y] = view.pointer ?? [lens.width / 2, lens.height / 2], within = (value, most) => Math.min(Math.max(value, 0), most);
      view.pointer = [within(x + STEP_PIXELS * dx, lens.width), within(y + STEP_PIXELS * dy, lens.height)];
      return hover(view, nodeUnder(view, view.pointer), view.pointer);
    }
    const target = camera.target.map((part, axis) => part + (3 * STEP_PIXELS * (dx * lens.right[axis] - dy * lens.up[axis])) / lens.scale);
    const turned = { azimuth: camera.azimuth + TURN_DEGREES * dx, elevation: Math.min(Math.max(camera.elevation - TURN_DEGREES * dy, -90), 90) };
    view.setCamera({ ...camera, ...(view.space.flat ? { target } : turned) });
  }

  const zoom = (factor) => (view) => view.setCamera({ ...view.camera, reach: view.camera.reach.map((side) => side / factor) });
  // By key. The toolbar's buttons do the same.
  viewer.ACTIONS = {
    "+": zoom(1.3),
    "=": zoom(1.3),
    "-": zoom(1 / 1.3),
    0: (view) => view.moveTo(view.space.cameras[0]),
    l: (view) => view.controls.setLasso(!view.controls.isLassoing),
    i: (view) => view.link.hide(view, true),
    h: (view) => view.link.hide(view, false),
    a: (view) => view.link.mark(view.scene.name, { hidden: null }),
    f: (view) => view.flyTo(),
    m: (view) => view.scene.other_space && view.setMorph(view.morph > 0.5 ? 0 : 1, true),
    n: (view) => stepThrough(view, 1),
    p: (view) => stepThrough(view, -1),
    " ": (view) => view.lasso.push((view.pointer ??= [view.lens.width / 2, view.lens.height / 2])),
    enter: (view, adds) => (view.lasso.length > 2 ? closeLasso(view, adds) : click(view, view.hovered, adds)),
    escape(view) {
      if (!view.lasso.length && !view.controls.isLassoing) click(view, null);
      view.lasso = [];
      view.controls.setLasso(false);
    },
  };

  viewer.handleInput = (view, stage) => {
    let pressed = null;
    const on = (type, handle) => stage.addEventListener(type, (event) => view.scene && view.deck && view.lens && handle(event), true);
    const placeOf = ({ clientX, clientY }, box = stage.getBoundingClientRect()) => [clientX - box.x, clientY - box.y];

    on("pointerdown", (event) => {
      stage.focus({ preventScroll: true });
      pressed = event.button ? null : placeOf(event);
      view.pointer = null;
      view.lasso = pressed && (event.shiftKey || view.controls.isLassoing) ? [pressed] : [];
      if (view.lasso.length) event.stopPropagation(), stage.setPointerCapture(event.pointerId);
    });
    on("pointermove", (event) => {
      if (pressed && view.lasso.length) view.lasso.push(placeOf(event)), view.drawMarks();
      hover(view, event.buttons ? null : nodeUnder(view, placeOf(event)), placeOf(event));
    });
    on("pointerup", (event) => {
      const [x, y] = placeOf(event), isStill = pressed && Math.hypot(x - pressed[0], y - pressed[1]) <= CLICK_PIXELS;
      const isLasso = pressed && view.lasso.some(([across, down]) => Math.hypot(across - pressed[0], down - pressed[1]) > CLICK_PIXELS);
      if (isLasso) closeLasso(view, event.ctrlKey || event.metaKey);
      else if (isStill) click(view, nodeUnder(view, [x, y]), event.shiftKey || event.ctrlKey || event.metaKey);
      [pressed, view.lasso] = [null, []];
      view.drawMarks();
    });
    on("pointerleave", () => hover(view, null));
    on("blur", () => ((view.pointer = null), hover(view, null), view.drawMarks()));
    on("contextmenu", (event) => event.preventDefault());
    // The wheel scrolls the page, until the picture has been clicked. A pinch comes with the Control key.
    on("wheel", (event) => document.activeElement === stage || event.ctrlKey || event.stopPropagation());
    on("keydown", (event) => {
      const action = ARROWS[event.key] ? () => moveByKey(view, ARROWS[event.key], event.shiftKey || view.lasso.length) : viewer.ACTIONS[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action(view, event.shiftKey);
      view.drawMarks();
    });
  };
})();
