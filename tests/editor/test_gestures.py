"""The mouse on a board, with no window. The view is 1:1, so pixels are canvas units."""

from dataclasses import replace

import pytest

import nodegraph as ng
from nodegraph.editor.model import arranging, catalog, wiring
from nodegraph.editor.model.board import Board
from nodegraph.editor.model.geometry import Point
from nodegraph.editor.model.gestures import Gestures
from nodegraph.editor.model.pointer import Button, Pointer
from nodegraph.editor.model.session import Session
from nodegraph.editor.model.view import View
from nodegraph.graph import components


class Desk:
    """a -> b -> out in a row; `spare` and `wave` (channels) are unwired below."""

    def __init__(self):
        graph = ng.Graph()
        graph.add("noise", name="a", pos=(0, 0))
        graph.add("blur", "a", name="b", pos=(440, 0))
        graph.add("out", "b", pos=(660, 0))
        graph.add("composite", name="spare", pos=(0, 300))
        graph.add("chop.lfo", name="wave", pos=(440, 300))
        self.graph = ng.Graph(graph.to_dict())
        self.board, self.view, self.asked = Board(self.graph.root), View(0.1, 4), []
        self.view.size = Point(1200, 800)
        self.gestures = Gestures(self.board, self.view, self)

    def search(self, at, wired):
        self.asked.append(("search", at, wired))

    def open(self, hit):
        self.asked.append(("open", hit.name))

    def menu(self, hit):
        self.asked.append(("menu", hit and hit.name))

    def card(self, name):
        self.board.refresh()
        return self.board.cards[self.graph[name].id]

    def body(self, name):
        return self.card(name).picture.center

    def socket(self, name, side, index=0):
        return self.board.point(self.card(name).on(side)[index])

    def drag(self, start, *stops, button=Button.LEFT, release=True, **held):
        pointer = Pointer(Point(*start), frozenset([button]), over=True, **held)
        self.gestures.update(replace(pointer, pressed=button))
        for stop in stops:
            self.gestures.update(pointer := replace(pointer, at=Point(*stop)))
        if release:
            self.gestures.update(replace(pointer, down=frozenset()))
        self.board.refresh()

    def inputs(self, name):
        return self.graph[name].table.get("inputs", [])

    @property
    def selected(self):
        return [node.name for node in self.board.selection]


@pytest.fixture
def desk():
    """Whatever a test does must be one undo step."""
    desk = Desk()
    before = desk.graph.to_dict()
    yield desk
    desk.graph.undo()
    assert desk.graph.to_dict() == before


def test_clicks_and_boxes_select(desk):
    desk.drag(desk.body("a"))
    desk.drag(desk.body("b"), shift=True)
    assert desk.selected == ["a", "b"]
    desk.drag(desk.body("a"), shift=True)
    assert desk.selected == ["b"]
    desk.drag((-50, 200), (500, 320))
    assert desk.selected == ["spare", "wave"]
    desk.drag(desk.body("wave"), desk.body("wave") + Point(2, 1))
    assert desk.selected == ["wave"] and desk.graph.undo_label is None
    desk.drag((900, 600))
    assert desk.selected == []


def test_a_drag_moves_the_selection_on_the_grid(desk):
    desk.drag((-50, -50), (500, 50))
    desk.drag(desk.body("a"), desk.body("a") + Point(9, 9), desk.body("a") + Point(33, 58))
    assert [desk.graph[name].table["pos"] for name in ("a", "b", "out")] == [[30, 60], [470, 60], [660, 0]]


def test_escape_leaves_no_trace_of_a_drag(desk):
    desk.drag(desk.body("a"), (500, 600), release=False)
    assert desk.card("a").rect.start != (0, 0)
    desk.gestures.cancel()
    assert desk.card("a").rect.start == (0, 0) and desk.graph.undo_label is None


def test_only_sockets_of_the_right_family_that_make_no_cycle_are_lit(desk):
    desk.drag(desk.socket("b", "out"), (300, 200), release=False)
    assert {desk.board.cards[socket.node].name for socket in desk.gestures.loose.fits} == {"out", "spare"}
    desk.gestures.cancel()
    desk.drag(desk.socket("wave", "out"), desk.socket("spare", "in"))
    assert desk.inputs("spare") == [] and not desk.asked


@pytest.mark.parametrize("backwards", [False, True])
def test_a_wire_is_dragged_either_way(desk, backwards):
    ends = [desk.socket("a", "out"), desk.socket("spare", "in", 1)]
    desk.drag(*(ends[::-1] if backwards else ends))
    assert desk.inputs("spare") == ["", "a"]


def test_a_wire_pulled_off_an_input_moves_to_where_it_is_dropped(desk):
    desk.drag(desk.socket("b", "in"), desk.body("spare"))
    assert (desk.inputs("b"), desk.inputs("spare")) == ([], ["a"])


def test_a_wire_pulled_off_onto_nothing_is_cut(desk):
    desk.drag(desk.socket("b", "in"), (300, 200))
    assert desk.inputs("b") == [] and not desk.asked


def test_a_new_wire_dropped_on_nothing_searches_and_is_kept(desk):
    desk.drag(desk.socket("spare", "in", 1), (300, 600))
    [(_, at, socket)] = desk.asked
    assert not catalog.operator_entry("chop.lfo").fits(socket)
    catalog.add(Session(desk.graph), desk.board, catalog.operator_entry("ramp"), at, [socket])
    assert desk.inputs("spare") == ["", "ramp1"] and desk.selected == ["ramp1"]


@pytest.mark.parametrize(("name", "feeds_b"), [("spare", "spare"), ("wave", "a")])
def test_a_node_dropped_on_a_wire_goes_into_it_if_it_fits(desk, name, feeds_b):
    desk.drag(desk.body(name), (300, 75))
    assert desk.inputs("b") == [feeds_b] and desk.inputs(name) == ["a"] * (name == feeds_b)


def test_deleting_heals_the_wire(desk):
    desk.drag(desk.body("b"))
    arranging.delete(desk.board)
    assert desk.inputs("out") == ["a"]


def test_loops_and_references_are_wires_of_their_own_kinds(desk):
    with desk.graph.edit("All"):
        desk.graph.add("feedback", name="echo", pos=(220, 500))
        desk.graph.connect("echo", "b")
        desk.drag(desk.socket("b", "out"), desk.body("echo"))
        desk.graph.set("b", "radius", "=nodes.wave.value")
    desk.board.refresh()
    assert desk.graph["echo"].params == {"target": "b"} and desk.card("echo").family == "top"
    dashed = {(w.kind, desk.board.cards[w.source.node].name) for w in desk.board.wires if w.kind != "wire"}
    assert dashed == {("loop", "b"), ("reference", "wave")}


def test_a_frame_carries_the_nodes_in_it(desk):
    with desk.graph.edit("All"):
        desk.drag(desk.body("spare"))
        arranging.add_frame(desk.board, "Notes", Point(0, 0))
        desk.board.refresh()
        rect = desk.board.frames["frame1"].rect
        desk.drag(rect.start + Point(20, 10), rect.start + Point(20, 110))
        desk.drag(rect.end + Point(-2, 98), rect.end + Point(48, 98))
    assert desk.graph["spare"].table["pos"] == [0, 400] and desk.graph["wave"].table["pos"] == [440, 300]
    assert desk.board.frames["frame1"].rect.size == rect.size + Point(50, 0)


def test_panning_the_wheel_and_the_other_clicks(desk):
    desk.drag(desk.body("a"), button=Button.RIGHT)
    desk.drag(desk.body("b"), double=True)
    desk.drag((900, 600), double=True)
    desk.drag(desk.body("a"), desk.body("a") + Point(40, -5), button=Button.RIGHT)
    assert desk.asked == [("menu", "a"), ("open", "b"), ("search", (900, 600), None)]
    assert desk.view.lens.offset == (40, -5)
    desk.gestures.update(Pointer(wheel=0.5, over=True))
    assert desk.view.goal.zoom == pytest.approx(1.2**0.5)


@pytest.mark.parametrize("arrange", ["row", "column", "tidy", "duplicate"])
def test_arranging_leaves_no_card_on_another(desk, arrange):
    board = desk.board
    board.select(desk.graph)
    if arrange == "duplicate":
        arranging.paste(board, components.copy(desk.graph, board.selection), like=board.selection)
        assert desk.inputs("b1") == ["a1"]
    else:
        arranging.tidy(board) if arrange == "tidy" else arranging.align(board, arrange == "column")
    board.refresh()
    assert all(board.cards_in(card.rect) == [card] for card in board.cards.values())
    if arrange in ("row", "column"):
        assert len({card.rect.start[arrange == "row"] for card in board.cards.values()}) == 1


def test_nodes_with_no_place_stay_put_and_gain_none_in_the_file():
    graph = ng.Graph()
    out = graph.add("out", blur := graph.add("blur", graph.add("noise")))
    board = Board(graph.root)
    before = board.place_of(out)
    level = catalog.add(
        Session(graph), board, catalog.operator_entry("level"), before, wiring.card_of(board, blur).on("out")
    )
    assert board.place_of(out) == before != board.place_of(level)
    assert [node.name for node in graph if "pos" in node.table] == ["level1"]


def test_changing_a_number_does_not_redraw_the_board(desk):
    revision = desk.board.revision
    desk.graph.set("b", "radius", 0.2)
    desk.board.refresh()
    assert desk.board.revision == revision


def test_a_new_order_of_exposed_parameters_is_unsaved_work():
    graph = ng.Graph()
    graph.expose("first"), graph.expose("second")
    session, table = Session(graph), graph.at(("exposed", "second"))
    with graph.edit("Reorder"):
        graph.change(("exposed", "second"))
        graph.change(("exposed", "second"), table, 0)
    assert session.unsaved
    graph.undo()
    assert not session.unsaved


def test_ungrouping_keeps_the_comment_frames_round_their_nodes():
    graph = ng.Graph()
    group = components.group(graph, [graph.add("noise", pos=[100, 100])])
    graph.configure(group, pos=[400, 300])
    graph.change(("frames", "frame1"), {"title": "Outer"})
    graph.change((*group.keys, "frames", "frame1"), {"title": "Inner", "pos": [80, 50]})
    components.ungroup(graph, group)
    assert graph["noise1"].table["pos"] == [400, 300]
    assert list(graph.data["frames"].values()) == [{"title": "Outer"}, {"title": "Inner", "pos": [380, 250]}]
