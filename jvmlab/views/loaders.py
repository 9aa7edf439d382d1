"""The `loaders` view: a box for each loader, with its parent above it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence

from jvmlab.trace.events import Kind
from jvmlab.trace.queries import ancestors
from jvmlab.trace.reasons import Hold
from jvmlab.trace.record import APP, BOOTSTRAP, Link, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import namespace, retention, words
from jvmlab.views.applications import users_classes, with_initials
from jvmlab.views.drawing.colors import BLUE, FAINT, GREEN, GREY, MUTED, PLAIN, RED, VIOLET
from jvmlab.views.drawing.folding import Only, abridged, filter_notes, fold_tree, matcher, patterns
from jvmlab.views.drawing.scene import Card, Picture, Row, Scene, Text
from jvmlab.views.namespace import Line, Member, fixed

TITLE = "Loader namespaces"
MOST, DEEPEST = 14, 9  # boxes, and generations
WIDEST, WIDEST_OF_MANY = 5, 3  # children of one loader
MOST_ROWS = 14  # of classes in a box; more if a filter is given, fewer among many boxes
_FOLDED_ROWS = 12
_IN_USE = (Hold.PYTHON, Hold.CLASS, Hold.LOADER, Hold.PARENT)  # such a path is no leak


class Namespaces:
    """Made once for a trace. Its pictures at all positions have one layout."""

    def __init__(
        self,
        trace: Trace,
        only: Only = None,
        *,
        loaders: Collection[int] = (),
        classes: Collection[int] = (),
        title: str = TITLE,
    ) -> None:
        """Given `loaders`, it shows those and their ancestors; given `classes`, their namesakes."""
        self._trace, self._title, self._notes = trace, title, filter_notes(only)
        self._timeline = timeline(trace)
        self._focus, self._users = set(loaders), users_classes(trace)
        names = {trace.classes[class_id].name for class_id in classes}
        self._collect(names.__contains__ if names else matcher(only))
        self._collect_context()
        among = {a for loader in loaders for a in ancestors(trace, loader)}
        parents = {
            i: info.parent for i, info in enumerate(trace.loaders) if i in among or not among
        }
        retentions = () if classes else trace.retentions  # they say nothing of these classes
        self._retentions = {kept.loader: kept.links for kept in retentions}
        by_interest = sorted(parents, key=self._interest, reverse=True)
        required = [*(loader for loader in parents if loader <= APP), *list(loaders)[:MOST]]
        width = (
            WIDEST
            if max(Counter(parents.values()).values(), default=0) <= WIDEST
            else WIDEST_OF_MANY
        )
        self._tree = fold_tree(
            parents, required, by_interest, most=MOST, depth=DEEPEST, breadth=width
        )
        self._most = MOST_ROWS if len(self._tree.shown) <= 6 else 8
        if patterns(only) or len(loaders) == 1:
            self._most *= 3
        asked_for = names or patterns(only) or BOOTSTRAP in loaders
        self._notable = range(len(trace.classes)) if asked_for else namespace.notable_in_jdk(trace)
        self._defined = {
            loader: namespace.defined(trace, self._own[loader], self._most, classes, self._users)
            for loader in self._tree.shown
        }
        listed = (line.class_id for lines in self._defined.values() for line in lines)
        if namesakes := namespace.namesakes(trace, (c for c in listed if c is not None)):
            self._defined[namesakes[0]].append(namesakes[1])
        self._lines = {loader: self._plan(loader) for loader in self._tree.shown}
        self._note_what_is_folded(len(parents))

    def _collect(self, wanted: Callable[[str], bool]) -> None:
        """Sort the classes by loader, and find when each loader first matters."""
        trace = self._trace
        first_seen: dict[int, int] = {}
        self._since = dict.fromkeys(range(APP + 1), -1)
        for index, event in enumerate(trace.events):
            if event.class_id is not None and event.class_id not in first_seen:
                first_seen[event.class_id] = index
                self._appears(trace.classes[event.class_id].loader, index)
            if event.loader is not None and event.loader not in self._since:
                self._appears(event.loader, index)

        def shown(class_id: int, loader: int) -> bool:
            return wanted(trace.classes[class_id].name) or wanted(trace.loaders[loader].name)

        self._own: dict[int, list[Member]] = defaultdict(list)
        self._library: dict[int, list[Member]] = defaultdict(list)
        self._initiated: dict[int, list[Member]] = defaultdict(list)
        for class_id, since in first_seen.items():
            info, load = trace.classes[class_id], self._timeline.first(class_id, Kind.LOAD)
            if info.name.startswith("[") or not shown(class_id, info.loader):
                continue
            if info.library:
                self._library[info.loader].append((class_id, since))
            elif load is not None:
                self._own[info.loader].append((class_id, load))
        for index in self._timeline.of_kind(Kind.INITIATE):
            found, loader = trace.events[index].class_id, trace.events[index].loader
            if found is None or loader is None or trace.classes[found].loader == loader:
                continue
            if shown(found, loader):
                self._initiated[loader].append((found, index))
        last = len(trace.events) - 1
        self._since = {
            loader: self._since.get(loader, last) for loader in range(len(trace.loaders))
        }

    def _collect_context(self) -> None:
        """For each context loader, the JDK's methods that took it: when, and from which loader."""
        trace = self._trace
        self._reaches: dict[int, dict[str, tuple[int, int]]] = defaultdict(dict)
        for index in self._timeline.of_kind(Kind.CONTEXT_LOADER):
            event = trace.events[index]
            upper = BOOTSTRAP if event.class_id is None else trace.classes[event.class_id].loader
            if event.loader is not None and len(self._reaches[event.loader]) < 3:
                said = words.joined(words.context_user(event), words.line_of(event.at))
                self._reaches[event.loader].setdefault(said, (index, upper))

    def _appears(self, loader: int, index: int) -> None:
        for ancestor in ancestors(self._trace, loader):
            if ancestor in self._since:
                break
            self._since[ancestor] = index

    def _interest(self, loader: int) -> tuple[bool, ...]:
        own = self._own.get(loader, ())
        return bool(own), loader in self._retentions, not self._gone(loader, None)

    def _gone(self, loader: int, position: int | None) -> bool:
        own = self._own.get(loader)
        if own:
            return self._timeline.unloaded(own[0][0], position)
        return self._timeline.collected(loader, position)

    def _plan(self, loader: int) -> list[Line]:
        trace = self._trace
        lines = []
        origins = (trace.classes[class_id].origin for class_id, _ in self._own.get(loader, ()))
        path = trace.loaders[loader].path
        if places := path or list(dict.fromkeys(filter(None, origins))):
            where = f"{'path' if path else 'from'}: {words.short_paths(trace, places)}"
            lines += [fixed(-1, Row(Text(part, 10, MUTED))) for part in words.wrap(where, 48, 3)]
        lines += self._defined[loader]
        lines += namespace.library(trace, self._library[loader], self._notable)
        lines += namespace.initiated(trace, self._initiated[loader], self._most // 2, self._notable)
        for number, (said, (since, _)) in enumerate(self._reaches.get(loader, {}).items()):
            if number == 0:
                heading = Text("taken as the context loader by:", 11, VIOLET.ink, bold=True)
                lines.append(fixed(since, Row(heading, fill=VIOLET.fill, gap=4)))
            parts = words.wrap(said, 46, 2)
            lines += (fixed(since, Row(Text(part, 11), fill=VIOLET.fill)) for part in parts)
        if loader in self._retentions:
            lines += self._retention(self._retentions[loader])
        return lines

    def _retention(self, links: Sequence[Link]) -> list[Line]:
        since = len(self._trace.events) - 1  # the trace tells of the last collection alone
        path = retention.in_words(links)
        if all(link.hold in _IN_USE for link in links):
            said = words.clip(f"in use: a Python variable holds {path[0][1]}", 64)
            return [fixed(since, Row(Text(said, 11, GREEN.ink), gap=4))]
        steps = abridged(path, 8, 8, lambda more: ("…", f"{more:,} more"))
        heading = Row(Text("kept alive by:", 11, RED.ink, bold=True), fill=RED.fill, gap=4)
        lines = [fixed(since, heading)]
        for number, (how, what) in enumerate(steps):
            said = f"{how}: {what}" if how else what
            mark = Text("↳" if number else "•", 11, RED.ink)
            first, *rest = words.wrap(with_initials(said, 60), 60, 3)
            row = Row(Text(first, 11), mark, fill=RED.fill)
            lines.append(fixed(since, row, f"  {'-> ' if number else ''}{said}"))
            lines += (fixed(since, Row(Text(r, 11), Text(""), fill=RED.fill), "") for r in rest)
        return lines

    def _note_what_is_folded(self, loaders: int) -> None:
        shown, trace = self._tree.shown, self._trace
        if loaders > len(shown):
            self._notes.append(f"{loaders - len(shown):,} of {loaders:,} loaders are folded.")
        among = [*shown, *(loader for rest in self._tree.folded.values() for loader in rest)]
        own = {class_id for loader in among for class_id, _ in self._own.get(loader, ())}
        listed = {line.class_id for lines in self._lines.values() for line in lines}
        if folded := len(own - listed):
            self._notes.append(f"{folded:,} of {len(own):,} classes are folded.")
        if trace.dropped:
            self._notes.append(f"The trace was full, and lacks {trace.dropped:,} events.")

    def picture(self, position: int | None = None) -> Picture:
        """At a position, the class and the loader of the latest event are marked."""
        trace, scene = self._trace, Scene(self._title, "TB", list(self._notes))
        now = len(trace.events) + 1 if position is None else position
        latest = trace.events[now - 1] if 0 < now <= len(trace.events) else None
        children = defaultdict(list)
        for loader, parent in self._tree.shown.items():
            children[parent].append(loader)
        nodes: dict[int | None, int] = {}
        lines: list[str] = []
        pending = [(loader, 0) for loader in reversed(children[None])]
        while pending:
            loader, depth = pending.pop()
            pending += ((child, depth + 1) for child in reversed(children[loader]))
            active = loader in self._focus or (latest is not None and latest.loader == loader)
            card, said = self._box(loader, now, active, latest.class_id if latest else None)
            nodes[loader] = scene.add(card)
            lines += ("  " * depth + line for line in said if not card.hidden)
            if (parent := self._tree.shown[loader]) is not None:
                direct = parent == trace.loaders[loader].parent
                style = "invis" if card.hidden else "solid" if direct else "dotted"
                label = Text("parent" if direct else "ancestor", 10, MUTED, hidden=card.hidden)
                # Beside platform, a tall box would push app down. So it stands beside app.
                is_tall = loader > APP and len(self._lines[loader]) > 2
                rows = "2" if is_tall and parent == BOOTSTRAP and APP in nodes else "1"
                scene.connect(
                    nodes[parent], nodes[loader], label, style=style, dir="back", minlen=rows
                )
        trunk = [scene.cards[nodes[loader]] for loader in range(APP + 1) if loader in nodes]
        room = max((card.size[0] for card in trunk), default=0)
        for card in trunk:
            card.room = room
        for parent, rest in self._tree.folded.items():
            card = self._folded(rest, now)
            node = scene.add(card)
            if parent is not None:
                style = "invis" if card.hidden else "dotted"
                scene.connect(nodes[parent], node, style=style, dir="back")
            if not card.hidden:
                names = words.listed([trace.loaders[loader].name for loader in rest], 8)
                lines.append(f"below {words.loader_name(trace, parent)}, folded: {names}")
        self._context(scene, nodes, now)
        return Picture(scene, lines)

    def _box(
        self, loader: int, now: int, active: bool, marked: int | None
    ) -> tuple[Card, list[str]]:
        info, gone = self._trace.loaders[loader], self._gone(loader, now)
        kind = words.simple(info.type).rpartition("$")[2] if info.type else "part of the JVM"
        if kind.isdigit() or not kind:
            kind = words.simple(info.type)
        kind = "" if info.name.startswith(kind) or f"${kind}" in info.name else words.clip(kind, 30)
        room = max(Text(kind, 10).width, Text("unloaded", 10).width * self._gone(loader, None))
        aside = Text("unloaded" if gone else kind, 10, MUTED, room=room)
        name = Text(words.clip_loader(info.name, 36), 14, bold=True, ink=BLUE.ink)
        rows = [Row(name, aside=aside, gap=2)]
        said = [info.name + (f" ({aside.text})" if aside.text else "")]
        for line in self._lines[loader]:
            if line.since >= now:
                rows.append(line.at(len(self._trace.events) + 1)[0].hide())
                continue
            row, text = line.at(now)
            if line.class_id is not None and line.class_id == marked:
                state = row.aside and row.aside._replace(bold=bool(row.aside.room))
                row = row._replace(fill=BLUE.fill, aside=state)
            rows.append(row)
            said += [f"  | {text}"] if text else []
        tone = GREY if gone else PLAIN._replace(ink=BLUE.ink) if active else PLAIN
        hidden = self._since[loader] >= now
        return Card(rows, tone, dashed=gone, bold=active, hidden=hidden, room=200), said

    def _folded(self, loaders: Sequence[int], now: int) -> Card:
        trace = self._trace
        rows = [Row(Text(f"… {words.count(len(loaders), 'more loader')}", 13, bold=True), gap=2)]
        for loader in abridged(loaders, _FOLDED_ROWS - 3, 2, lambda more: f"… {more:,} more"):
            if isinstance(loader, str):
                rows.append(Row(Text(loader, 11, FAINT)))
                continue
            holds = words.count(len(self._own.get(loader, ())), "class")
            room = max(Text(holds, 10).width, Text("unloaded", 10).width)
            aside = Text("unloaded" if self._gone(loader, now) else holds, 10, MUTED, room=room)
            row = Row(Text(words.clip_loader(trace.loaders[loader].name, 36), 11), aside=aside)
            rows.append(row if self._since[loader] < now else row.hide())
        since = min(self._since[loader] for loader in loaders)
        return Card(rows, PLAIN, dashed=True, hidden=since >= now)

    def _context(self, scene: Scene, nodes: dict[int | None, int], now: int) -> None:
        """Where the JDK's code, which sits high in the tree, borrows a loader from lower down."""
        for lower, uses in self._reaches.items():
            for upper, since in {upper: i for i, upper in reversed(uses.values())}.items():
                if upper != lower and upper in nodes and lower in nodes:
                    style = "dashed" if since < now else "invis"
                    scene.connect(
                        nodes[upper], nodes[lower], ink=VIOLET.ink, style=style, weight="0"
                    )


def picture(trace: Trace, only: Only = None, position: int | None = None) -> Picture:
    return Namespaces(trace, only).picture(position)
