// Clicks that edit a list. They are handled here, because a second can come before the server answers the first.
(() => {
  const toggled = (picks, choice) => (picks.includes(choice) ? picks.filter((other) => other !== choice) : [...picks, choice]);
  const clicked = () => {
    const event = window.dash_clientside.callback_context.triggered[0]?.value;
    return Number(event?.point ?? event?.rowId);
  };

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.picks = {
    // The startled flock is drawn twice, so a bird's number comes round again.
    birds(...events) {
      const [text, several, count] = events.slice(-3);
      const { selected, point } = window.dash_clientside.callback_context.triggered[0]?.value ?? {};
      let birds = several ? (text.match(/\d+/g) ?? []).map(Number) : [];
      if (selected && point === null) {
        const bits = window.viewer.fromBase64(selected);
        for (let node = 0; node < 2 * count; node++) if (window.viewer.hasBit(bits, node)) birds.push((node % count) + 1);
      } else if (Number.isNaN(clicked())) throw window.dash_clientside.PreventUpdate;
      else birds = toggled(birds, (clicked() % count) + 1);
      return [[...new Set(birds)].sort((a, b) => a - b).join(", "), "startle"];
    },

    choice(...events) {
      const [picks, choices, most] = events.slice(-3);
      const choice = choices[clicked()];
      return choice === undefined ? window.dash_clientside.no_update : most === 1 ? [choice] : toggled(picks, choice);
    },
  };
})();
