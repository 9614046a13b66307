"""The whole course as a site, opened from disk with no network, on a phone and on a laptop."""

import json
import re
import shutil
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from sampling_lab.homework import generate_practice_variant, list_problems
from sampling_lab.resources import COURSE_DIRECTORY
from sampling_lab.site import write_site
from sampling_lab.steps import STEPS_DIRECTORY, load_step_sets
from tests.course import LESSONS
from tests.sampling_lab.site.pages import parse_page, read_data

pytestmark = pytest.mark.timeout(1_800)  # the first test also builds the site

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
LESSON_IDS = [lesson.name[:2] for lesson in LESSONS]
# Runs the page's timers 50 times faster, except for the timeout of a file that is loading.
SHORTEN_DELAYS = """
const setTimer = setTimeout;
window.setTimeout = (callback, delay) => setTimer(callback, delay < 5000 ? delay / 50 : delay);
"""
ANSWER_QUESTIONS = "document.querySelectorAll('.question p + button').forEach(b => b.click())"
MEASURE_LABELS = """pictures => pictures.flatMap(picture => {
  const bounds = picture.getBoundingClientRect();
  return [...picture.querySelectorAll("text")].map(text => {
    const { left, right } = text.getBoundingClientRect(), { a, b } = text.getScreenCTM();
    const pixels = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    return [text.textContent, pixels, left >= bounds.left - 2 && right <= bounds.right + 2];
  });
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    _, errors = write_site(COURSE_DIRECTORY, directory, record=True, repository="owner/name")
    assert errors == []
    return directory


@pytest.fixture
def page(chromium):
    with chromium.new_context(offline=True, **PHONE) as context:
        context.add_init_script(SHORTEN_DELAYS)
        page, errors, urls = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: urls.append(request.url))
        yield page
    assert errors == []
    assert [url for url in urls if not url.startswith(("file:", "data:"))] == []


def open_page(page, site, prefix, answers_questions=True):
    page.goto(next(site.glob(f"{prefix}*.html")).as_uri())
    if answers_questions:
        page.evaluate(ANSWER_QUESTIONS)


def follow_link(link):
    """Tap a link to another page, and wait until that page's script has run."""
    with link.page.expect_event("load"):
        link.tap()


def open_explorer(page, site, lesson_id, name):
    open_page(page, site, lesson_id)
    return page.locator(f".explorer[data-name={name}]")


def read_caption(explorer):
    """Wait until the explorer is idle, and return its caption."""
    script = """async root => {
      while (root.ariaBusy === "true") await new Promise(resolve => setTimeout(resolve, 1));
      return root.querySelector(".caption").textContent;
    }"""
    return explorer.evaluate(script)


def press_button(explorer, name):
    explorer.locator(f'.buttons button:text-is("{name}")').dispatch_event("click")
    return read_caption(explorer)


def set_stop(explorer, index, dimension_index, stop):
    """Operate the control, and check that it then displays the stop's label."""
    dimension = index["dimensions"][int(dimension_index)]
    control = explorer.locator(f"[data-dimension='{dimension_index}']")
    label = dimension["stops"][stop]
    if dimension["kind"] == "slider":
        control.fill(str(dimension["selectable"].index(stop)), force=True)
        read_caption(explorer)
        assert control.locator("..").locator("b").text_content() == label
    elif dimension["kind"] == "checkbox":
        if control.is_checked() != (label == "on"):
            control.dispatch_event("click")
    else:
        assert control.is_visible()
        control.select_option(label=label, force=True)
    read_caption(explorer)


def assert_labels_are_readable(locator):
    labels = locator.evaluate_all(MEASURE_LABELS)
    assert labels
    assert [label for label in labels if label[1] < 11 or not label[2]] == []


@pytest.mark.parametrize("lesson_id", LESSON_IDS)
def test_every_step_works_by_hand_and_with_show_me(lesson_id, page, site):
    open_page(page, site, lesson_id)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert_labels_are_readable(page.locator(".picture"))
    for name, step_set in load_step_sets(STEPS_DIRECTORY / f"lesson_{lesson_id}.toml").items():
        if not step_set.steps:
            continue
        explorer = page.locator(f".explorer[data-name={name}]")
        index = read_data(site / explorer.get_attribute("data-url"))
        control_names = {*index["buttons"], *(x["label"] for x in index["dimensions"])}
        assert set(explorer.locator(".steps li > p strong").all_text_contents()) <= control_names
        steps = zip(
            step_set.steps, index["scripts"], explorer.locator(".steps button").all(), strict=True
        )
        for step, script, show_me_button in steps:
            caption = press_button(explorer, "Reset")
            for action, page_action in zip(step.actions, script, strict=True):
                for dimension_index, stop in page_action["set"].items():
                    set_stop(explorer, index, dimension_index, stop)
                for _ in range(page_action["times"] if page_action["button"] else 0):
                    press_button(explorer, page_action["button"])
                caption = read_caption(explorer)
                assert [text for text in action.expect if text not in caption] == [], step.ask
            assert_labels_are_readable(explorer.locator(".picture"))
            press_button(explorer, "Reset")
            show_me_button.dispatch_event("click")
            assert read_caption(explorer) == caption, step.ask


@pytest.mark.parametrize(
    ("lesson_id", "name"),
    [
        ("02", "tail_area"),
        ("04", "sliding"),
        ("04", "sliding_timer"),
        ("05", "reverse_shift"),
        ("10", "p_curve"),
    ],
)
def test_every_caption_quotes_the_label_of_the_first_slider(lesson_id, name, site):
    document = parse_page(next(site.glob(f"{lesson_id}*.html")))
    index = read_data(site / document.select_one(f"[data-name={name}]")["data-url"])
    frames = [frame for url in index["files"] for frame in read_data(site / url)["frames"]]
    labels = [index["dimensions"][0]["stops"][point[0]] for point in index["points"]]
    pairs = zip(labels, (frame["caption"] for frame in frames), strict=True)
    assert [(label, caption) for label, caption in pairs if label not in caption] == []


def test_pages_are_small_and_every_local_link_resolves(site):
    pages = {path.name: parse_page(path) for path in site.glob("*.html")}
    anchors = {name: {tag["id"] for tag in page.select("[id]")} for name, page in pages.items()}
    asset_size = sum(path.stat().st_size for path in (site / "assets").iterdir())
    for name, page in pages.items():
        assert (site / name).stat().st_size + asset_size < 500_000, name
        assert not page.select("img"), f"{name} has a figure that a phone cannot lay out"
        for url in (urlsplit(link["href"]) for link in page.select("a:not([href^=http])")):
            assert (site / unquote(url.path or name)).is_file(), (name, url)
            assert not url.fragment or unquote(url.fragment) in anchors[url.path or name], (
                name,
                url,
            )


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
@pytest.mark.parametrize("prefix", ["index", "progress", "02", "09"])  # every kind of card
def test_axe_finds_no_serious_violation(prefix, color_scheme, page, site):
    page.emulate_media(color_scheme=color_scheme)
    if color_scheme == "dark":
        page.set_viewport_size({"width": 1280, "height": 800})
    open_page(page, site, prefix)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    violations = Axe().run(page).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []


def test_new_samples_show_the_true_type_i_error_rate_and_never_loop(page, site):
    explorer = open_explorer(page, site, "12", "several_groups")
    explorer.get_by_role("slider", name="True gap").press("Home")
    read_caption(explorer)
    captions = explorer.evaluate("""async root => {
      const readCaption = () => root.querySelector(".caption").textContent;
      const captions = [readCaption()];
      while (captions.length < 200) {
        root.querySelector(".buttons button").click();
        while (root.ariaBusy === "true") await new Promise(resolve => setTimeout(resolve));
        captions.push(readCaption());
      }
      return captions;
    }""")
    p_values = [float(re.search(r"p [=<] (\d\.\d+)", caption)[1]) for caption in captions]
    assert 0.02 <= sum(p < 0.05 for p in p_values) / len(p_values) <= 0.09
    assert press_button(explorer, "New samples") == captions[-1]
    expect(explorer.get_by_role("status")).to_contain_text("the last of the draws")


@pytest.mark.parametrize(
    ("lesson_id", "name", "button"),
    [
        ("02", "sampling_steps", "Draw 1"),
        ("02", "sampling_steps", "Play"),
        ("04", "sliding", "Sweep"),
        ("05", "reverse_shift", "To the limit"),
    ],
)
def test_button_keeps_the_sample_size(lesson_id, name, button, page, site):
    explorer = open_explorer(page, site, lesson_id, name)
    slider = explorer.get_by_role("slider", name="Sample size")
    slider.press("End")
    caption, size = read_caption(explorer), slider.get_attribute("aria-valuetext")
    assert press_button(explorer, button) != caption
    expect(slider).to_have_attribute("aria-valuetext", size)
    if name in ("sliding", "reverse_shift"):
        assert explorer.locator("label b").first.inner_text() in read_caption(explorer)


def test_picture_stays_in_view_while_the_last_slider_is_tapped(page, site):
    explorer = open_explorer(page, site, "05", "reverse_shift")
    slider, caption = explorer.get_by_role("slider").last, read_caption(explorer)
    slider.evaluate("slider => { slider.scrollIntoView({block: 'center'}); scrollBy(0, -150); }")
    slider.tap(position={"x": 5, "y": 15})
    expect(explorer.locator(".caption")).not_to_have_text(caption)
    expect(explorer.locator(".picture")).to_be_in_viewport(ratio=0.99)


def test_sketch_is_drawn_revealed_and_restored(page, site):
    open_page(page, site, "02")
    sketch = page.locator(".sketch")
    expect(sketch.locator(".drawing-surface")).to_be_attached()  # its data has loaded
    sketch.get_by_role("button", name="Reveal").tap()
    expect(sketch.get_by_role("status")).to_have_text("Draw your sketch first.")
    box = sketch.locator(".drawing-surface").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 20, box["y"] + box["height"] / 2, steps=5)
    page.mouse.up()
    sketch.get_by_role("button", name="Reveal").tap()
    expect(sketch.locator(".caption")).to_contain_text("Now compare")
    page.reload()
    expect(sketch.locator(".caption")).to_contain_text(re.compile("has centre 65.*too wide"))


def test_answer_and_position_survive_a_reload_until_they_are_cleared(page, site):
    open_page(page, site, "04", answers_questions=False)
    veil = page.locator("[data-veiled-by]:has([data-name=sliding])")
    question = page.locator(f"#question-{veil.get_attribute('data-veiled-by').split()[0]}")
    expect(veil.locator("[inert]")).to_have_count(1)
    question.locator("[data-feedback*=misconception]").first.tap()
    expect(question).to_contain_text("A common misconception")
    cell_id = question.evaluate("""question => {
      const cell = question.closest(".cell");
      scrollBy(0, cell.getBoundingClientRect().top + 5);
      return cell.id;
    }""")
    page.wait_for_function("id => localStorage['sampling-lab'].includes(`\"${id}\"`)", arg=cell_id)
    page.reload()
    expect(question).to_contain_text("A common misconception")
    expect(question).to_be_in_viewport()
    expect(veil.locator("[inert]")).to_have_count(0)

    follow_link(page.get_by_role("link", name="Sampling Lab"))
    follow_link(page.get_by_role("link", name="Continue with 04"))
    expect(question).to_be_in_viewport()
    follow_link(page.get_by_role("link", name="Progress"))
    review_item = page.get_by_text("Look again")
    for button, expected_count in [("Clear 04", 0), ("Undo", 1), ("Clear all my progress", 0)]:
        page.get_by_role("button", name=button).tap()
        expect(review_item).to_have_count(expected_count)
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("stored_text", [json.dumps({"version": 2, "chapters": {}}), "{"])
def test_unreadable_progress_is_not_overwritten(stored_text, page, site):
    open_page(page, site, "index")
    page.evaluate("text => localStorage.setItem('sampling-lab', text)", stored_text)
    open_page(page, site, "01")
    expect(page.locator(".storage-notice")).to_contain_text("newer edition")
    expect(page.locator("[inert]")).to_have_count(0)
    assert page.evaluate("localStorage['sampling-lab']") == stored_text


def test_practice_judges_as_python_does_and_secures_a_skill(page, site):
    open_page(page, site, "05")
    card, task = page.locator(".practice"), list_problems("05")[0]
    expect(card.locator("form").first).to_be_visible()
    card.get_by_role("combobox").select_option(task.name)

    def submit_answer(form, part, answer):
        answer = getattr(answer, "value", answer)
        if isinstance(answer, str):
            form.get_by_label(answer, exact=True).check()
        else:
            numbers = answer if isinstance(answer, tuple) else [answer]
            for field, number in zip(form.get_by_role("textbox").all(), numbers, strict=True):
                field.fill(str(number))
        form.get_by_role("button", name="Check").tap()
        expect(form.get_by_role("status")).to_contain_text(part.judge_answer(answer).feedback)

    for variant_index in range(3):
        if variant_index:
            card.get_by_role("button", name="New problem").click()  # a tap's click can come later
        parts = generate_practice_variant(task, variant_index).parts
        for form, part in zip(card.locator("form").all(), parts, strict=True):
            mistakes = [] if variant_index else [mistake.answer for mistake in part.mistakes[:2]]
            for answer in [*mistakes, part.key]:
                submit_answer(form, part, answer)
        expect(card.locator(".streak")).to_contain_text(["0 of", "1 of", "secure"][variant_index])
    page.reload()
    expect(card.locator(".streak")).to_contain_text("secure")


def test_search_contents_and_glossary(page, site):
    open_page(page, site, "index")
    page.get_by_role("button", name="Search").tap()
    page.get_by_role("searchbox").fill("Standard error")
    follow_link(page.locator("#search li a").first)
    expect(page.locator("#Standard-error")).to_be_in_viewport()
    page.get_by_role("button", name="Contents").tap()
    follow_link(page.locator("#contents").get_by_role("link", name="03"))
    page.locator(".term").first.tap()
    expect(page.locator(".definition:popover-open")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Contents").tap()
    page.locator("#contents").get_by_role("link", name="Recap").tap()
    expect(page.locator("#Recap")).to_be_in_viewport()


def test_missing_frame_file_is_reported_and_the_control_returns(page, site, tmp_path):
    shutil.copy(site / "index.html", tmp_path)
    shutil.copytree(site / "assets", tmp_path / "assets")
    open_page(page, tmp_path, "index")
    explorer = page.locator(".explorer")
    slider = explorer.get_by_role("slider")
    position = slider.input_value()
    slider.press("End")
    expect(explorer.get_by_role("status")).to_contain_text("could not be loaded")
    expect(slider).to_have_value(position)
    (tmp_path / "data").symlink_to(site / "data")
    explorer.get_by_role("button", name="Try again").tap()
    expect(explorer.locator(".caption")).to_contain_text("sample of 200")


def test_frame_file_that_never_arrives_times_out(page, site):
    page.clock.install()
    open_page(page, site, "index")
    page.evaluate("document.head.append = () => {}")  # its script then fires no event
    page.get_by_role("button", name="New sample").click()
    page.clock.run_for(10_000)
    expect(page.locator(".explorer .notice")).to_contain_text("could not be loaded")
