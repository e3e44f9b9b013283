// Clicks that edit a list. They are handled here, because a second can come before the server answers the first.
(() => {
  const toggled = (picks, choice) => (picks.includes(choice) ? picks.filter((other) => other !== choice) : [...picks, choice]);
  const clicked = () => {
    const event = window.dash_clientside.callback_context.triggered[0]?.value;
    return Number(event?.point ?? event?.rowId);
  };

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.picks = {
    bird(...events) {
      const [text, several] = events.slice(-2);
      if (Number.isNaN(clicked())) throw window.dash_clientside.PreventUpdate;
      const birds = toggled(several ? (text.match(/\d+/g) ?? []).map(Number) : [], clicked() + 1);
      return [birds.sort((a, b) => a - b).join(", "), "startle"];
    },

    choice(...events) {
      const [picks, choices, most] = events.slice(-3);
      const choice = choices[clicked()];
      return choice === undefined ? window.dash_clientside.no_update : most === 1 ? [choice] : toggled(picks, choice);
    },
  };
})();
