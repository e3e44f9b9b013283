// What there is little of, on plain canvases: guides behind the nodes, and marks and words in front of them.
(() => {
  const viewer = (window.viewer ??= {});
  const HIGHLIGHT = "#f0308c";
  const FONTS = { name: [11, 450], leader: [11.5, 650], tick: [10, 400], title: [11.5, 560], side: [17, 650] };
  const MOST_LETTERS = 24;
  const ASIDE = [[-2.2, 0], [2.2, 0], [0, 2.2]]; // where a title goes if a leader is in its place

  function cleared(canvas, { width, height }) {
    const size = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    return Object.assign(pen, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  }

  function trace(pen, corners, { fill, stroke, width = 1, closed = !!fill }) {
    pen.beginPath();
    for (const [x, y] of corners) pen.lineTo(x, y);
    if (closed) pen.closePath();
    if (fill) Object.assign(pen, { fillStyle: fill }).fill();
    if (stroke) Object.assign(pen, { strokeStyle: stroke, lineWidth: width }).stroke();
  }

  function ring(pen, [x, y], radius, colour, width, fill = 0) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: colour, globalAlpha: fill }).fill();
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, globalAlpha: 1 }).stroke();
  }

  // Writes each text at the first of its places that is free and inside the picture, or not at all.
  function writer(pen, { width, height }, theme, taken) {
    return (text, kind, [x, y], gap, directions) => {
      const [size, weight] = FONTS[kind];
      const letters = [...text], shown = letters.length > MOST_LETTERS && kind !== "title" ? `${letters.slice(0, MOST_LETTERS - 1).join("")}…` : text;
      pen.font = `${weight} ${size}px ${theme.font}`;
      const [across, up] = [pen.measureText(shown).width / 2 + 2, size / 2 + 1];
      for (const [dx, dy] of directions) {
        const box = { text: shown, kind, x: x + dx * (across + gap), y: y + dy * (up + gap), across, up };
        if (kind === "title") box.x = Math.min(Math.max(box.x, across), width - across);
        if (!(box.x >= across && box.x + across <= width && box.y >= up && box.y + up <= height)) continue;
        if (taken.some((other) => Math.abs(other.x - box.x) < other.across + across && Math.abs(other.y - box.y) < other.up + up)) continue;
        Object.assign(pen, { strokeStyle: theme.surface, lineWidth: 3.5, fillStyle: kind === "tick" ? theme.quiet : theme.text });
        pen.strokeText(shown, box.x, box.y);
        pen.fillText(shown, box.x, box.y);
        return taken.push(box);
      }
      return 0;
    };
  }

  viewer.drawGuides = (canvas, lens, space, strength) => {
    const pen = cleared(canvas, lens);
    for (const { segments, colour, opacity, width, dashed } of space.guides) {
      pen.globalAlpha = opacity * strength;
      pen.setLineDash(dashed ? [2, 3] : []);
      for (const ends of segments) trace(pen, ends.map((end) => lens.at(end)), { stroke: colour, width });
    }
  };

  // Gives the boxes of what it wrote.
  viewer.drawMarks = (canvas, view, space, strength) => {
    const { lens, scene, theme, marks } = view, { positions, colours, shapes } = view.nodes;
    const pen = cleared(canvas, lens), taken = [], write = writer(pen, lens, theme, taken);
    const at = (node) => lens.at(positions, node), standsOut = (node) => shapes[4 * node] && !shapes[4 * node + 1];
    const leaders = scene.leaders.filter(standsOut), radius = (node) => Math.max(view.radius(node), 2);

    for (const { nodes, diameters, colour, fill } of scene.rings) {
      nodes.forEach((node, place) => shapes[4 * node] && ring(pen, at(node), Math.max(diameters[place] / 2, 1), colour, fill ? 1 : 2.2, fill));
    }
    const path = marks.path.filter((node) => shapes[4 * node]).map(at);
    trace(pen, path, { stroke: HIGHLIGHT, width: 2.2 });
    path.slice(1).forEach(([x, y], step) => {
      const [dx, dy] = [x - path[step][0], y - path[step][1]], length = Math.hypot(dx, dy);
      const corner = (along, across) => [x - dx / 2 + (along * dx - across * dy) / length, y - dy / 2 + (along * dy + across * dx) / length];
      if (length > 14) trace(pen, [corner(5, 0), corner(-4, 4.5), corner(-4, -4.5)], { fill: HIGHLIGHT });
    });
    for (const node of leaders.toReversed()) {
      const [x, y] = at(node), reach = Math.max(5, 1.25 * radius(node) + 2), corners = [[x, y - reach], [x + reach, y], [x, y + reach], [x - reach, y]];
      trace(pen, corners, { stroke: theme.surface, width: 3.4, closed: true });
      trace(pen, corners, { fill: `rgb(${colours.subarray(4 * node, 4 * node + 3)})`, stroke: theme.text, width: 1.1 });
      taken.push({ x, y, across: reach - 1, up: reach - 1 });
    }
    for (const node of marks.ringed) if (shapes[4 * node]) ring(pen, at(node), radius(node) + 4.5, HIGHLIGHT, 2);
    if (marks.crosshair && !view.morph) {
      const [centre, factors] = scene.space.transform, place = marks.crosshair.map((part, axis) => (part - centre[axis]) * factors[axis]);
      for (const axis of [0, 1, 2]) trace(pen, [-0.5, 0.5].map((end) => lens.at(place.with(axis, end))), { stroke: HIGHLIGHT });
    }

    const writeTexts = (...kinds) => {
      pen.globalAlpha = strength;
      for (const { place, text, kind, away_from: inner, axis } of space.texts.filter(({ kind }) => kinds.includes(kind))) {
        if (axis !== null && Math.abs(lens.towards[axis]) > 0.98) continue; // seen end on
        const [x, y] = lens.at(place), [x0, y0] = lens.at(inner ?? place), longest = Math.max(Math.abs(x - x0), Math.abs(y - y0), 1e-6);
        const isBehind = place.reduce((sum, part, axis) => sum + part * lens.towards[axis], 0) < -0.85 * Math.hypot(...place);
        if (kind !== "side" || !isBehind) write(text, kind, [x, y], 2, [[(x - x0) / longest, (y - y0) / longest], ...(kind === "title" ? ASIDE : [])]);
      }
      pen.globalAlpha = 1;
    };
    writeTexts("title", "side");
    const around = [[0, -1], [1, 0], [-1, 0], [0, 1], [0.8, -0.9], [-0.8, -0.9], [0.8, 0.9], [-0.8, 0.9]];
    let room = scene.most_names;
    for (const [node, label] of new Map([...marks.named, ...scene.named])) {
      const isLeader = leaders.includes(node), gap = isLeader || marks.ringed.includes(node) ? Math.max(5, 1.25 * radius(node) + 2) + 1 : radius(node);
      if (room > 0 && standsOut(node) && write(label, isLeader ? "leader" : "name", at(node), gap, isLeader ? around : around.slice(0, 4))) room--;
    }
    writeTexts("tick");

    if (view.hovered !== null) ring(pen, at(view.hovered), radius(view.hovered) + 2.5, theme.text, 1.5);
    if (view.pointer) for (const [dx, dy] of [[9, 0], [0, 9]]) trace(pen, [-1, 1].map((side) => [view.pointer[0] + side * dx, view.pointer[1] + side * dy]), { stroke: theme.text, width: 1.5 });
    pen.setLineDash([5, 3]);
    trace(pen, view.lasso, { fill: `${HIGHLIGHT}18`, stroke: HIGHLIGHT, width: 1.5 });
    return taken.filter(({ text }) => text);
  };
})();
