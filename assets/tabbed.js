// Shows the tools of the open tab.
window.dash_clientside = window.dash_clientside || {};
window.dash_clientside.tabbed = {
  hideOthers: (tab) => window.dash_clientside.callback_context.outputs_list.map(({ id }) => !id.tabs.split(" ").includes(tab)),
};
