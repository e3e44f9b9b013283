// Mantine looks here for the functions that a component names.
window.dashMantineFunctions = { ...window.dashMantineFunctions, orAutomatic: (value) => value || "Auto" };
