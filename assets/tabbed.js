// Shows the tools of the open tab, and keeps its contents from now on: a graph that is built again is blank.
window.dash_clientside = window.dash_clientside || {};
window.dash_clientside.tabbed = {
  show(tab) {
    const { callback_context: context, no_update: nothing } = window.dash_clientside;
    const [tools, ...panels] = context.outputs_list;
    return [tools.map(({ id }) => !id.tabs.split(" ").includes(tab)), ...panels.map(({ id }) => id.endsWith(`-panel-${tab}`) || nothing)];
  },
};
