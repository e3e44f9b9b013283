// Turns a scene's codes, and the user's selection, into the arrays that the layers draw.
(() => {
  const viewer = (window.viewer ??= {});
  const [FAINT, HIDDEN, HOLLOW] = [1, 2, 4];
  const USUAL_SIZE = 32;
  const ARROW_AT = 0.62;
  const [INK, GLASS, NO_REGION] = ["#7b8494", "#9aa3b2", "#b4b8c0"];

  viewer.rgb = (colour) => (colour.length === 4 ? colour.match(/\w/g).map((digit) => digit + digit) : colour.match(/\w\w/g)).map((pair) => parseInt(pair, 16));
  const word = (colour, opacity = 255) => new Uint32Array(Uint8Array.of(...viewer.rgb(colour), opacity).buffer)[0];
  const asBytes = (words) => new Uint8Array(words.buffer);

  // A colour and a shape for each node. A size of 0 hides it.
  viewer.paintNodes = ({ points, codes, palette, sizes, sizeSteps, flags }, { selected, hidden, path }) => {
    const count = codes.length, table = Uint32Array.from(palette, (colour) => word(colour));
    const [colours, shapes] = [new Uint32Array(count), new Uint32Array(count)];
    for (let node = 0; node < count; node++) {
      const own = flags ? flags[node] : 0;
      colours[node] = table[codes[node]];
      if (own & HIDDEN || Number.isNaN(points[3 * node]) || (hidden && viewer.hasBit(hidden, node))) continue;
      const size = !sizes ? USUAL_SIZE : sizeSteps ? sizeSteps[sizes[node]] : sizes[node];
      const isFaint = selected ? !viewer.hasBit(selected, node) : own & FAINT;
      shapes[node] = size | (isFaint ? 0xff00 : 0) | (own & HOLLOW ? 0xff0000 : 0);
    }
    for (const node of path) shapes[node] &= ~0xff00;
    return { colours: asBytes(colours), shapes: asBytes(shapes) };
  };

  // An edge stands out where both its ends do, or where one is the `focus`. It takes a colour that both ends share.
  viewer.paintEdges = ({ edges, opacities, arrows }, { positions, colours, shapes }, focus) => {
    const lines = { positions: new Float32Array(3 * edges.length), colours: asBytes(new Uint32Array(edges.length).fill(word(INK, 0))) };
    const [own, inks] = [colours, lines.colours].map(({ buffer }) => new Uint32Array(buffer));
    for (let end = 0; end < edges.length; end++) {
      const node = edges[end], other = edges[end ^ 1];
      for (let axis = 0; axis < 3; axis++) lines.positions[3 * end + axis] = positions[3 * node + axis] || 0;
      if (!shapes[4 * node] || !shapes[4 * other]) continue;
      const isFaint = shapes[4 * node + 1] || shapes[4 * other + 1];
      if (own[node] === own[other]) inks[end] = own[node];
      lines.colours[4 * end + 3] = node === focus || other === focus ? 255 : opacities[end >> 1] * (isFaint ? 0.3 : 1);
    }
    const heads = { positions: new Float32Array(3 * arrows.length), headings: new Float32Array(3 * arrows.length) };
    Object.assign(heads, { colours: new Uint8Array(4 * arrows.length), shapes: new Uint8Array(4 * arrows.length) });
    arrows.forEach((edge, place) => {
      for (let axis = 0; axis < 3; axis++) {
        const from = lines.positions[6 * edge + axis];
        heads.headings[3 * place + axis] = lines.positions[6 * edge + 3 + axis] - from;
        heads.positions[3 * place + axis] = from + ARROW_AT * heads.headings[3 * place + axis];
      }
      heads.colours.set(lines.colours.subarray(8 * edge, 8 * edge + 4), 4 * place);
      heads.shapes[4 * place] = heads.colours[4 * place + 3] && USUAL_SIZE / 2;
    });
    return { lines, heads };
  };

  // Each vertex of a solid surface takes its node's colour.
  viewer.paintMesh = ({ vertices, normals, triangles, nodes }, { colours, shapes }) => {
    const painted = asBytes(new Uint32Array(vertices.length / 3).fill(word(nodes ? NO_REGION : GLASS)));
    nodes?.forEach((node, vertex) => {
      if (node < 0 || !shapes[4 * node]) return;
      const share = shapes[4 * node + 1] ? 0.22 : 1;
      for (let part = 0; part < 3; part++) painted[4 * vertex + part] += share * (colours[4 * node + part] - painted[4 * vertex + part]);
    });
    return { positions: vertices, normals, indices: triangles, colours: painted };
  };

  // About `most` of the nodes, evenly spread, with as many that stand out as faint ones.
  viewer.thinned = (arrays, most) => {
    const count = arrays.shapes.length / 4, totals = [0, 0], kept = [];
    for (let node = 0; node < count; node++) if (arrays.shapes[4 * node]) totals[arrays.shapes[4 * node + 1] & 1]++;
    const shares = totals.map((total, kind) => Math.max(most / 2, most - totals[1 - kind]) / total);
    for (let node = 0; node < count; node++) if ((node * 0.6180339887) % 1 < shares[arrays.shapes[4 * node + 1] & 1]) kept.push(node);
    const gathered = (array, width = array.length / count) => {
      const part = new array.constructor(width * kept.length);
      for (let place = 0; place < part.length; place++) part[place] = array[width * kept[(place / width) | 0] + (place % width)];
      return part;
    };
    return Object.fromEntries(Object.entries(arrays).map(([name, array]) => [name, gathered(array)]));
  };
})();
