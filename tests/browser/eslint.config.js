import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];
const unjoinable = [
  "ImportDefaultSpecifier",
  "ImportNamespaceSpecifier",
  "ImportExpression",
  "ExportDefaultDeclaration",
  "ExportSpecifier",
  "TemplateElement[value.raw=/\\n/]",
];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" } },
  {
    files: ["server/page/**/*.js"],
    // Safari 15 knows nothing later. Only the shell may touch the browser, so the rest is not told of it.
    languageOptions: { ecmaVersion: 2021, globals: { TextEncoder: "readonly", URLSearchParams: "readonly" } },
    rules: {
      "no-restricted-syntax": ["error", ...unjoinable.map((selector) => ({ selector, message: "The server joins the modules into one scope." }))],
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Names and chat must stay text." }))],
    },
  },
  { files: ["server/page/main.js", "server/page/shell/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
