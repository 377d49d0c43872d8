"""Playing patience in a browser, by mouse, keyboard and touch."""

import itertools
import json

from playwright.sync_api import expect

import simstats
from simstats.coaching.wording import percent
from tests.support import cli

LOOP, RULES = "loop-patience", {"colour": "blue", "tiles": 8}
FLAGS = ("--set", "colour=blue", "--set", "tiles=8", "--workers", 1, "--json")
LAID = "#board .tile:not(.tried, .ghost)"


def first_deal(policy, won):
    """A deal's number, and the moves by which a policy wins or loses it."""
    for deal in itertools.count():
        game = simstats.replay(LOOP, deal, set=RULES, policy=policy).to_dict()
        if game["metrics"]["win"] == won:
            return deal, game["moves"]


def lay(page, placement, press="click"):
    count = page.locator(LAID).count()
    getattr(page.locator(f'.cell[data-placements*="{placement}"]').first, press)()
    if page.locator(".tried").get_attribute("data-placement") != placement:
        getattr(page.locator(".turner"), press)()
    getattr(page.locator(".tried"), press)()
    expect(page.locator(LAID)).to_have_count(count + 1)


def lay_by_keyboard(page, placement):
    count = page.locator(LAID).count()
    for key in ["ArrowRight", "r"] * page.locator(".cell").count():
        page.keyboard.press(key)
        if page.locator(".tried").get_attribute("data-placement") == placement:
            page.keyboard.press("Enter")
            return expect(page.locator(LAID)).to_have_count(count + 1)
    raise AssertionError(f"The keys do not reach {placement}.")


def test_a_win_survives_reloads_and_a_deal_given_up_is_lost(visit):
    deal, moves = first_deal("careful", won=True)
    page = visit(f"/?deal={deal}&colour=blue&tiles=8")
    expect(page.locator(LAID)).to_have_count(1)
    for move in moves[1:4]:
        lay(page, move["placement"])
    page.reload()
    expect(page.locator(LAID)).to_have_count(4)
    for move in moves[4:]:
        lay_by_keyboard(page, move["placement"])
    expect(page.locator("h1")).to_have_text("Won: one loop runs through all 8 tiles.")
    page.goto("/")
    expect(page.locator("#record")).to_contain_text("won 1 of 1 deal without help")
    page.click("#another")
    page.locator(".cell").first.click()
    page.click("#lay")
    expect(page.locator(LAID)).to_have_count(2)
    page.click("#deal")
    expect(page.locator("#record")).to_contain_text("won 1 of 2 deals without help")
    expect(page.locator("#ladder .own .rate")).to_have_text("50% (1% to 99%)")


def test_a_real_deal_on_a_phone_gets_the_command_lines_chances_and_review(visit):
    _, moves = first_deal("random", won=False)
    placements = [move["placement"] for move in moves]
    page = visit("/?colour=blue&tiles=8&stack=", phone=True)
    for number, move in enumerate(moves, start=1):
        if number < len(moves):  # the last tile goes without saying
            page.locator("#stack").get_by_role("button", name=f"Tile {move['tile']}").tap()
        if number == 2:
            expect(page.locator(".cell")).to_have_count(6)
            page.tap("#ask")
            printed = cli("advise", LOOP, "--table", placements[0], "--hand", move["tile"], *FLAGS)
            chances = [row["chance"] for row in json.loads(printed.stdout)["moves"]]
            expect(page.locator(".choices b")).to_have_text([percent(c) for c in chances if c])
        if number > 1:
            lay(page, move["placement"], "tap")
    expect(page.locator("h1")).to_contain_text("Lost")
    review = json.loads(cli("review", LOOP, "--table", ";".join(placements), *FLAGS).stdout)
    worst = review["moves"][review["mistakes"][0] - 1]
    expect(page.locator(".comparison").first.locator("b")).to_have_text(
        [percent(worst["chosen"]), percent(worst["best"])]
    )
    expect(page.locator("#record")).to_contain_text("won 0 of 1 deal")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_undo_is_help_and_bad_input_stays_text(visit):
    deal, moves = first_deal("careful", won=True)
    page = visit("/?deal=<b>7</b>")
    expect(page.locator("#status")).to_contain_text("not '<b>7</b>'")
    expect(page.locator("#ladder li").first).to_contain_text("(exact)")
    page.click("#open-rules")
    page.fill("#field-tiles", "80")
    page.keyboard.press("Enter")
    expect(page.locator("#field-tiles-error")).to_contain_text("from 3 to 14, not '80'")
    page.fill("#field-tiles", "8")
    page.select_option("#field-colour", "blue")
    page.fill("#field-deal", str(deal))
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Make one blue loop through all 8 tiles")
    assert page.url.endswith(f"/?game={LOOP}&colour=blue&tiles=8&deal={deal}")
    lay(page, moves[1]["placement"])
    page.keyboard.press("u")
    expect(page.locator(LAID)).to_have_count(1)
    for move in moves[1:]:
        lay(page, move["placement"])
    expect(page.locator("#ladder .own .note")).to_have_text(["1 of 1 deal.", "0 of 1 deal."])
