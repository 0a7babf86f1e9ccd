"""Reading and using the review page."""

from playwright.sync_api import expect

VERTICES = """() => {
  const { network } = document.getElementById("graph");
  return network.body.data.nodes.get().map(({ id, label, borderWidth, font }) => {
    const { left, top, width, height } = network.body.nodes[id].shape;
    return { label, borderWidth, size: font.size * network.getScale(), width, height,
             ...network.canvasToDOM({ x: left, y: top }) };
  });
}"""


def address(domain, identifier):
    return f"/d/{domain.slug}/queue/{domain.records.get(identifier=identifier).pk}/"


def ready(page, identifier):
    expect(page.locator(".identifier")).to_have_text(identifier)
    page.wait_for_load_state()
    return page


def row(page, label):
    return page.locator(f'.suggestion[data-label="{label}" i]')


def expect_chosen(page, chosen):
    expect(page.locator("#chosen .label:visible")).to_have_text(chosen)
    expect(page.locator("#decision[aria-busy]")).to_have_count(0)


def vertices(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return {vertex["label"]: vertex for vertex in page.evaluate(VERTICES)}


def add(page, label):
    page.keyboard.type(f"n{label}\n")
    expect(page.locator("#add")).to_have_value("")
    page.keyboard.press("Escape")
