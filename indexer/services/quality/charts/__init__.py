"""The charts of the Quality page and of the evaluation report: SVG, drawn on the server."""
