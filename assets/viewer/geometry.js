// Cameras, as in components/scene/camera.py, and finding the nodes under a pointer or inside a lasso.
(() => {
  const viewer = (window.viewer ??= {});
  const REACH_PIXELS = 10;
  const mix = (a, b, share) => (a.length ? a.map((part, i) => part + share * (b[i] - part)) : a + share * (b - a));

  viewer.hasBit = (bits, node) => (bits[node >> 3] >> (node & 7)) & 1;
  viewer.bitsWhere = (count, test) => {
    const bits = new Uint8Array(Math.ceil(count / 8));
    for (let node = 0; node < count; node++) if (test(node)) bits[node >> 3] |= 1 << (node & 7);
    return bits;
  };
  viewer.mixPoints = (a, b, share) => (share === 0 ? a : share === 1 ? b : mix(a, b, share));

  viewer.mixCameras = (a, b, share) => ({
    azimuth: a.azimuth + share * (((((b.azimuth - a.azimuth) % 360) + 540) % 360) - 180),
    elevation: mix(a.elevation, b.elevation, share),
    target: mix(a.target, b.target, share),
    reach: a.reach.map((reach, i) => reach * (b.reach[i] / reach) ** share),
  });

  // A camera in a picture of some size.
  viewer.Lens = class {
    constructor(camera, width, height) {
      const [turn, tilt] = [camera.azimuth, camera.elevation].map((angle) => (angle * Math.PI) / 180);
      const { sin, cos } = Math;
      Object.assign(this, { camera, width, height, scale: Math.min(width / camera.reach[0], height / camera.reach[1]) / 2 });
      this.right = [cos(turn), sin(turn), 0];
      this.up = [-sin(turn) * sin(tilt), cos(turn) * sin(tilt), cos(tilt)];
      this.towards = [sin(turn) * cos(tilt), -cos(turn) * cos(tilt), sin(tilt)];
    }

    // Calls `visit(place, x, y, depth)` for the points from `first` up to `end`.
    each(points, visit, first = 0, end = points.length / 3) {
      const { right, up, towards, scale, width, height } = this;
      const [x0, y0, z0] = this.camera.target;
      for (let place = first; place < end; place++) {
        const x = points[3 * place] - x0, y = points[3 * place + 1] - y0, z = points[3 * place + 2] - z0;
        const across = x * right[0] + y * right[1], above = x * up[0] + y * up[1] + z * up[2];
        visit(place, width / 2 + scale * across, height / 2 - scale * above, x * towards[0] + y * towards[1] + z * towards[2]);
      }
    }

    at(points, place = 0) {
      let seen;
      this.each(points, (_, ...where) => (seen = where), place, place + 1);
      return seen;
    }

    // The foremost point that covers the pointer, or else the nearest. `radius` is 0 for one that can't be picked.
    nearest(points, [x, y], radius, raised) {
      let best = { score: -Infinity, place: null };
      this.each(points, (place, px, py, depth) => {
        if (!(Math.abs(px - x) < 4 * REACH_PIXELS && Math.abs(py - y) < 4 * REACH_PIXELS) || !radius(place)) return;
        const away = Math.hypot(px - x, py - y), gap = away - radius(place);
        const score = gap <= 0 ? 10 + raised(place) + depth - away / this.scale : -gap;
        if (gap < REACH_PIXELS && score > best.score) best = { score, place };
      });
      return best.place;
    }

    // By the even-odd rule. Each row of pixels lists the sides that cross it, so a long outline costs no more.
    enclosed(points, corners, found) {
      const rows = [];
      corners.forEach((from, corner) => {
        const to = corners[(corner + 1) % corners.length];
        for (let row = Math.floor(Math.min(from[1], to[1])); row <= Math.max(from[1], to[1]); row++) (rows[row] ??= []).push([...from, ...to]);
      });
      this.each(points, (place, x, y) => {
        let inside = false;
        for (const side of rows[Math.floor(y)] ?? []) {
          if (side[1] > y !== side[3] > y && x < side[0] + ((y - side[1]) * (side[2] - side[0])) / (side[3] - side[1])) inside = !inside;
        }
        if (inside) found(place);
      });
    }
  };
})();
