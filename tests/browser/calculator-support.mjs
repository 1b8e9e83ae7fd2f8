// What the tests of calculators and the playground share.

export const block = (kind, ...lines) => ["```" + kind, ...lines, "```", ""].join("\n");

export const result = (page, label) => page.locator("[data-answer]", { has: page.locator("dt", { hasText: label }) });
export const shown = (page, label) => result(page, label).locator("output");
export const number = (page, name) => page.getByRole("spinbutton", { name });
