// deck.gl layers of one vertex a node. The stock ones draw one instance a node, which software WebGL does slowly.
(() => {
  const viewer = (window.viewer ??= {});
  const uniformTypes = { surface: "vec3<f32>", diameter: "f32", towards: "vec3<f32>", fog: "f32", right: "vec3<f32>", opacity: "f32" };
  const fields = Object.entries(uniformTypes).map(([name, type]) => `${type === "f32" ? "float" : "vec3"} ${name};\n`);
  const BLOCK = `layout(std140) uniform lookUniforms {\n${fields.join("")}} look;`;
  const PLACE = `
    float depth = dot(positions, look.towards);
    float haze = look.fog * clamp(.5 - depth, 0., 1.);
    gl_Position = project_position_to_clipspace(positions, vec3(0.), vec3(0.));
    gl_Position.z = -.2 * depth * gl_Position.w;`;
  // `shapes` holds a node's size, and whether it is faint and hollow. A faint one goes behind all the others.
  const POINT = `${PLACE}
    gl_Position.z += (shapes.x == 0. ? 9. : .5 * shapes.y) * gl_Position.w;
    gl_PointSize = max(1., look.diameter * shapes.x * (255. / 32.) * (1. - .3 * shapes.y) * (1. + look.fog * depth * .7));
    tint = vec4(mix(colours.rgb, look.surface, mix(haze, .74 + .2 * haze, shapes.y)), colours.a);
    form = vec3(gl_PointSize / 2., shapes.yz);`;
  const vectors = { size: 3, type: "float32" };
  const bytes = { size: 4, type: "unorm8" };

  const KINDS = {
    // Nodes a pixel or two wide have no room for shading.
    specks: { topology: "point-list", inputs: { shapes: bytes }, parameters: { blend: false }, vs: POINT, fs: "painted = tint;" },
    balls: {
      topology: "point-list",
      inputs: { shapes: bytes },
      vs: POINT,
      fs: `vec2 q = 2. * gl_PointCoord - 1.;
        float r = length(q), cover = min(1., (1. - r) * form.x + .25);
        if (cover < .2 || r < .62 * form.z) discard;
        float light = dot(vec3(q, sqrt(max(0., 1. - r * r))), vec3(-.35, -.45, .82));
        float relief = (1. - .8 * form.y) * (look.fog > 0. ? 1. : .55);
        painted = vec4(tint.rgb * (1. + relief * .42 * (light - .78)) + relief * .16 * pow(max(light, 0.), 12.), cover);`,
    },
    darts: {
      topology: "point-list",
      inputs: { shapes: bytes, headings: vectors },
      vs: `${POINT} gl_PointSize *= 1.9; form.xy = normalize(vec2(dot(headings, look.right), -dot(headings, cross(look.towards, look.right))) + 1e-9);`,
      fs: `vec2 q = 2. * gl_PointCoord - 1.;
        float along = dot(q, form.xy), across = abs(q.x * form.y - q.y * form.x);
        if (across > .32 * (1. - along) || along < -.45 - .6 * across) discard;
        painted = tint;`,
    },
    lines: { topology: "line-list", parameters: { depthCompare: "always", depthWriteEnabled: false }, vs: `${PLACE} tint = vec4(colours.rgb, colours.a * (1. - haze));`, fs: "painted = tint;" },
    solid: {
      topology: "triangle-list",
      inputs: { normals: vectors },
      parameters: { cullMode: "back" },
      vs: `${PLACE} tint = vec4(colours.rgb * (.5 + .56 * max(0., dot(normals, normalize(look.towards + .35 * cross(look.towards, look.right) - .25 * look.right)))), 1.);`,
      fs: "painted = tint;",
    },
    glass: {
      topology: "triangle-list",
      inputs: { normals: vectors },
      parameters: { cullMode: "back", depthCompare: "always", depthWriteEnabled: false },
      vs: `${PLACE} float rim = 1. - abs(dot(normals, look.towards));
        tint = vec4(colours.rgb * (1. - .3 * rim), min(1., look.opacity * (.1 + look.opacity + 3.6 * rim * rim * rim) * (1. - 1.5 * haze)));`,
      fs: "painted = tint;",
    },
  };

  const defineLayer = () =>
    class extends deck.Layer {
      static layerName = "Shapes";

      initializeState() {
        const { topology, inputs, vs, fs } = KINDS[this.props.kind];
        const all = Object.entries({ positions: vectors, colours: bytes, ...inputs });
        const manager = this.getAttributeManager();
        manager.remove(["instancePickingColors"]);
        manager.add(Object.fromEntries(all.map(([name, type]) => [name, { ...type, noAlloc: true }])));
        if (topology === "triangle-list") manager.add({ indices: { size: 1, isIndexed: true, noAlloc: true } });
        const declared = all.map(([name, { size }]) => `in vec${size} ${name};`).join("\n");
        const shaders = this.getShaders({
          modules: [deck.project32, { name: "look", vs: BLOCK, fs: BLOCK, uniformTypes }],
          vs: `#version 300 es\n${declared}\nout vec4 tint; out vec3 form;\nvoid main() { ${vs} }`,
          fs: `#version 300 es\nprecision highp float; in vec4 tint; in vec3 form; out vec4 painted;\nvoid main() { ${fs} }`,
        });
        const bufferLayout = manager.getBufferLayouts({ isInstanced: false });
        this.state.model = new luma.Model(this.context.device, { ...shaders, topology, bufferLayout, isInstanced: false });
      }

      draw() {
        const { model } = this.state;
        model.shaderInputs.setProps({ look: this.props.look });
        model.setVertexCount(this.props.data.vertices);
        model.draw(this.context.renderPass);
      }
    };

  let Shapes;
  const uploaded = new WeakMap();

  // `arrays` are the shader's inputs by name, and a mesh's `indices`. The same object is not uploaded again.
  viewer.layer = (id, kind, arrays, look, visible = true) => {
    if (!uploaded.has(arrays)) {
      const length = arrays.positions.length / 3;
      uploaded.set(arrays, { length, vertices: arrays.indices?.length ?? length, attributes: arrays });
    }
    Shapes ??= defineLayer();
    return new Shapes({ id: `${id} ${kind}`, kind, data: uploaded.get(arrays), look, visible, parameters: KINDS[kind].parameters ?? {} });
  };
})();
