// Swagger UI, with a box of several lines for the text to index.

const severalLines = (Original, { React }) => (props) => {
  if (props.description !== "text") return React.createElement(Original, props);
  return React.createElement("textarea", {
    "aria-label": "text",
    value: props.value ?? "",
    disabled: props.disabled,
    onChange: ({ target }) => props.onChange(target.value),
  });
};

SwaggerUIBundle({
  ...JSON.parse(document.getElementById("swagger-settings").textContent),
  dom_id: "#swagger-ui",
  plugins: [() => ({ wrapComponents: { JsonSchema_string: severalLines } })],
});
