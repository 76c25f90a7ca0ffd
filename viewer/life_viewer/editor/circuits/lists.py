"""The two lists that share one card: a machine's parts, and the outcomes of a collision."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import life_engine as life
from life_viewer import library
from life_viewer.editor import wording
from life_viewer.editor.analysis.findings import Identifier
from life_viewer.editor.cells.shapes import first_cell
from life_viewer.editor.circuits.finder import Finder, FoundCopies, Sought
from life_viewer.editor.extension import Extension

# So many objects of a selection are tried, to find the ship among them.
MOST_OBJECTS = 16


@dataclass(frozen=True, eq=False)
class ListingRow:
    """`choose` is what a click does."""

    title: str
    detail: str
    figure: str
    pictures: tuple[life.Pattern, ...]
    choose: Callable[[], object]


@dataclass(frozen=True, eq=False)
class Listing:
    """`field` is the pattern that it describes, if it can go out of date."""

    title: str
    detail: str
    rows: tuple[ListingRow, ...]
    text: str
    field: life.Pattern | None = None


class Lister(Extension):
    listing: Listing | None = None

    @property
    def is_stale(self) -> bool:
        field = self.listing.field if self.listing else None
        return field is not None and field != self.session.pattern

    def _start(self, label: str, work: Callable[[], Listing]) -> None:
        def show(listing: Listing) -> None:
            Identifier.of(self.editor).dismiss()  # its card lies in the same place
            self.listing = listing

        self.listing = None
        self.session.analyse(label, work, show)

    def list_parts(self) -> None:
        def start() -> None:
            field, frame = self.session.pattern, self.editor.selection.frame
            self._start("list the parts", partial(self._parts, field, frame))

        self.session.after_edits(start)

    def _parts(self, field: life.Pattern, frame: life.Rect | None) -> Listing:
        def parts_of(pattern: life.Pattern) -> life.PartsList:
            return life.parts_list(pattern.crop(frame) if frame else pattern, library.parts())

        def row(name: str, matches: life.Matches) -> ListingRow:
            sought = Sought(name, lambda pattern: parts_of(pattern).parts.get(name))
            first = matches[0].place
            picture = field.masked(matches.within(life.Rect(first.x, first.y, 1, 1)).mask)
            visit = partial(self._visit, sought, FoundCopies.of(field, matches))
            return ListingRow(name, "", wording.count(matches.count), (picture,), visit)

        listed = parts_of(field)
        rest = listed.rest.population
        detail = f"{wording.counted(rest, 'cell')} in no known part" if rest else "Nothing else"
        rows = tuple(row(*pair) for pair in listed.parts.items())
        title = "Parts of the selection" if frame else "Parts"
        return Listing(title, detail, rows, listed.describe(), field)

    def _visit(self, sought: Sought, found: FoundCopies) -> None:
        finder = Finder.of(self.editor)
        if finder.sought is sought:
            finder.visit(1)
        else:
            finder.begin(sought, found, visit=True)

    def list_collisions(self) -> None:
        """The ship is the ghost, or else one in the selection, or else a glider."""
        held = self.editor.pointer.placement if self.editor.ghost.active else None

        def work(selected: life.Pattern) -> Listing:
            target = selected.alive()
            if held:
                return self._outcomes(held.piece.cells.with_rule(target.rule.unbounded()), target)
            return self._outcomes(*_ship_and_target(target))

        read = self.editor.selection.read("collide")
        read.then(lambda selected: self._start("try the collisions", partial(work, selected)))

    def _outcomes(self, ship: life.Pattern, target: life.Pattern) -> Listing:
        def row(outcome: life.Outcome) -> ListingRow:
            start, settles_at = outcome.pattern, outcome.identity.settles_at
            detail, pictures = wording.counted(outcome.count, "collision"), [start]
            if settles_at is not None:
                detail += f" · {wording.counted(settles_at - start.generation, 'tick')}"
                pictures.append(start.advance(settles_at - start.generation))
            place = partial(self.editor.ghost.stamp, wording.sentence(outcome.name), lambda: start)
            return ListingRow(wording.sentence(outcome.name), detail, "", tuple(pictures), place)

        outcomes = life.collisions(ship, target)
        total = wording.counted(sum(outcome.count for outcome in outcomes), "collision")
        title = wording.sentence(f"{_name(ship, 'ship')} and {_name(target, 'target')}")
        detail = f"{wording.counted(len(outcomes), 'outcome')} of {total}"
        text = "\n".join(outcome.summary() for outcome in outcomes)
        return Listing(title, detail, tuple(map(row, outcomes)), text)

    def dismiss(self) -> None:
        self.listing = None


def _name(pattern: life.Pattern, otherwise: str) -> str:
    name = life.identify(pattern).name
    return otherwise if name == "unknown" else name


def _ship_and_target(selected: life.Pattern) -> tuple[life.Pattern, life.Pattern]:
    untried, ship = selected, None
    for _ in range(MOST_OBJECTS):
        if not (untried and (picked := life.pick(selected, *first_cell(untried)))):
            break
        if picked.identity.kind == "spaceship":
            ship = picked.pattern
            break
        untried -= picked.pattern
    if ship and selected - ship:
        return ship, selected - ship
    entry = library.find("glider")
    assert entry
    glider = entry.pattern().with_rule(selected.rule.unbounded())
    if glider.advance(4).population == 5 and life.identify(glider, 4).kind == "spaceship":
        return glider, selected
    if ship:
        return ship, ship
    raise life.PatternError("select a ship together with its target, or hold one as a ghost")
