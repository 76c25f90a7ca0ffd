import pickle
import sys

import pytest

import life_engine as life
from life_engine.rules import folders, unmistakable
from life_engine.rules.presets import well_known
from reference_states import states_of

HEAD = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
# The centre copies its northern neighbour.
FALLING_TREE = "@TREE\nnum_states=3\nnum_neighbors=4\nnum_nodes=13\n" + "\n".join(
    [f"1 {n} {n} {n}" for n in range(3)]
    + [f"{2 + n // 3} {n} {n} {n}" for n in range(9)]
    + ["5 9 10 11"]
)


def becoming(name, state):
    """A rule under which a lone 1 becomes `state`."""
    return f"@RULE {name}\n{HEAD}1,0,0,0,0,{state}\n"


def fate(rule):
    return life.from_cells([(0, 0)], rule).advance(1).state_at(0, 0)


def carried(body, name="Foo"):
    return life.parse_rule(name, sources=[f"@RULE {name}\n{body}"])


@pytest.fixture(autouse=True)
def own_folders(monkeypatch, tmp_path):
    """No rule of this machine's is found."""
    monkeypatch.setenv("INFINITE_LIFE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(folders, "_added", [])
    monkeypatch.setattr(folders, "golly_folders", lambda: ((), (tmp_path / "golly",)))


def put(folder, name, text):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.rule").write_bytes(text.encode())
    return folder


def test_a_tree_equals_the_table_that_does_the_same():
    variables = "".join(f"var {name}={{0,1,2}}\n" for name in "cnesw")
    tree, table = carried(FALLING_TREE), carried(f"{HEAD}{variables}c,n,e,s,w,n", "Bar")
    assert tree == table != carried(f"{HEAD}{variables}c,n,e,s,w,s")
    assert hash(tree) == hash(table)
    assert states_of(life.from_array([[1, 2]], 0, 0, tree).advance(5)) == {(0, 5): 1, (1, 5): 2}


def test_files_join_the_family_that_they_do_the_same_as():
    head = "@TABLE\nn_states:{}\nneighborhood:Moore\nsymmetries:permute\n"
    anything = "".join(f"var {name}=x\n" for name in "abcdefgh")
    seeds = carried(head.format(2) + f"var x={{0,1}}\n{anything}0110000001\n1,a,b,c,d,e,f,g,h,0")
    assert seeds == life.parse_rule("B2/S")
    assert str(seeds) == "Foo" and "@TABLE" in seeds.source
    off = "".join(f"var {name}={{0,2}}\n" for name in "ijklmn")
    rows = "0,1,1,i,j,k,l,m,n,1\n1,a,b,c,d,e,f,g,h,2\n2,a,b,c,d,e,f,g,h,0"
    assert carried(head.format(3) + f"var x={{0,1,2}}\n{anything}{off}{rows}") == life.parse_rule(
        "/2/3"
    )


@pytest.mark.parametrize(
    "rows",
    [
        "100002",
        "1 0 0 0 0 2 extra # note",
        "var a{1]\nvar b=a\nb,0,0,0,0,2",
        "1, 0,0,0,0,2,\n100000",
    ],
)
def test_rows_as_people_write_them(rows):
    text = "\ufeff" + f"@RULE Foo\nAbout it.\n@OTHER\nwords\n{HEAD}{rows}".replace("\n", "\r\n")
    assert life.parse_rule("Foo", sources=[text]) == life.parse_rule(
        "X", sources=[becoming("X", 2)]
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (HEAD + "1,0,0,0,2", "line 6: a row needs 6"),
        (HEAD + "1,0,0,0,0,3", "line 6: a state must be from 0 to 2"),
        (HEAD + "1,q,0,0,0,2", "line 6: 'q' is neither"),
        (HEAD + "1,²,0,0,0,2", "line 6: a state"),
        (HEAD + "var a={0,1}\n1,0,0,0,0,a", "line 7: the new state 'a'"),
        (HEAD + "var a={}", "line 6: a variable needs"),
        (HEAD + "0,0,0,0,0,1", "line 2: empty space"),
        (HEAD + "100002\nn_states:4", "line 7: n_states cannot change"),
        (HEAD.replace("3", "257"), "line 3: n_states must be from 2 to 256"),
        (HEAD.replace("vonNeumann", "Margolus"), "line 4: unknown neighborhood"),
        (HEAD.replace("none", "rotate8"), "line 5: unknown symmetries"),
        ("@TABLE\n100002", "line 3: .* n_states"),
        (FALLING_TREE.replace("=13", "=14"), "line 5: num_nodes is 14"),
        (FALLING_TREE.replace("=4", "=6"), "line 4: num_neighbors"),
        (FALLING_TREE.replace("5 9 10 11", "5 9 10 12"), "line 18: an earlier node"),
        (FALLING_TREE.replace("5 9 10 11", "5 9 10 3"), "line 18: .* of level 4"),
        (FALLING_TREE.replace("5 9 10 11", "4 6 7 8"), "line 18: .* root"),
        (FALLING_TREE.replace("1 2 2 2", "1 2 2"), "line 8: a node needs 3"),
        (
            "@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n"
            f"var a={set(range(256))}\nvar b=a\nvar c=a\n1,a,a,b,b,c,c,0,0,2",
            "line 9: .* more than 4,194,304 rows",
        ),
    ],
    ids=lambda text: text[:24] if text.startswith("line") else "",
)
def test_a_malformed_file_names_the_line(body, cause):
    with pytest.raises(life.PatternError, match=f"rule Foo, {cause}"):
        carried(body)


def test_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr("life_engine.rules.matching._MAX_WORK", 10)
    with pytest.raises(life.PatternError, match="too intricate"):
        carried(HEAD + "121212\n212121")
    with (tmp_path / "Big.rule").open("wb") as file:
        file.truncate(2**25 + 1)
    with pytest.raises(life.PatternError, match=r"Big\.rule is larger than 32 MB"):
        life.parse_rule("Big", folders=[tmp_path])


def test_building_can_be_cancelled():
    def cancel(fraction):
        raise life.Cancelled

    with pytest.raises(life.Cancelled), life.watching(cancel):
        carried(HEAD + "111112")
    assert fate(carried(HEAD + "111112")) == 1


def test_the_nearest_file_wins(tmp_path):
    (tmp_path / "added").mkdir()
    life.add_rule_folder(tmp_path / "added")
    assert life.rule_folders() == (tmp_path / "added",)
    beside = tmp_path / "beside"
    places = [tmp_path / "golly", life.user_rule_folder(), tmp_path / "added", beside]
    for number, folder in enumerate(places):
        put(folder, "Foo", becoming("Foo", number % 3))
        assert fate(life.parse_rule("Foo", folders=[beside])) == number % 3
    assert fate(life.parse_rule("Foo", sources=[becoming("Foo", 2)], folders=[beside])) == 2
    assert fate(life.parse_rule("Foo", sources=[becoming("Bar", 2)], folders=[beside])) == 0
    assert fate(life.parse_rule("foo:T9,9", folders=[beside])) == 0


def test_a_changed_file_is_read_again(tmp_path):
    for state in (0, 2):
        put(tmp_path, "Foo", becoming("Foo", state))
        assert fate(life.parse_rule("Foo", folders=[tmp_path])) == state


def test_a_missing_rule_names_the_places_searched(tmp_path):
    with pytest.raises(life.UnknownRuleError) as error:
        life.parse_rule("Foo", folders=[tmp_path / "beside"])
    for part in ("Foo.rule", tmp_path / "beside", life.user_rule_folder(), tmp_path / "golly"):
        assert str(part) in str(error.value)
    with pytest.raises(life.UnknownRuleError):
        life.parse_rule("x" * 400, folders=[tmp_path])


def test_a_name_stays_inside_the_folders(tmp_path):
    inner = put(put(tmp_path, "Outer", becoming("Outer", 2)) / "inner", "a_b", becoming("a_b", 2))
    for name in ("../Outer", "..\\Outer", str(tmp_path / "Outer")):
        with pytest.raises(life.PatternError):
            life.parse_rule(name, folders=[inner])
    assert fate(life.parse_rule("a/b", folders=[inner])) == 2


@pytest.mark.parametrize("name", ["WireWorld", "Maze", "Maples", "W3", "FooHistory"])
def test_a_file_outranks_a_known_name(name, tmp_path):
    rule = life.parse_rule(name, folders=[put(tmp_path, name, becoming("Misnamed", 0))])
    assert (rule.states, fate(rule), str(rule)) == (3, 0, name)
    assert life.parse_rule(name, sources=[rule.source]) == rule


@pytest.mark.parametrize("name", ["WireWorld", "Langtons-Loops", "JvN29"])
def test_a_built_in_rule_is_spelled_out_beside_its_namesake(name, tmp_path):
    rule = life.parse_rule(name)
    assert not unmistakable(rule, tmp_path).source
    source = unmistakable(rule, put(tmp_path, name, becoming(name, 0))).source
    again = life.parse_rule(name, sources=[source], folders=[tmp_path])
    assert (again, again.looks) == (rule, rule.looks)


def test_a_spelling_outranks_a_file(tmp_path):
    for name, stem in (("B36/S23", "B36_S23"), ("LifeHistory", "LifeHistory")):
        found = life.parse_rule(name, folders=[put(tmp_path, stem, becoming(stem, 0))])
        assert found == life.parse_rule(name) and not found.source


def test_looks(tmp_path):
    put(tmp_path, "Foo-shared", "@RULE Foo-shared\n@COLORS\n1 9 9 9\n@NAMES\n2 two\n")
    colours = "@COLORS\n0 0 0 10 20 30\n0 1 2 3 black\n7 1 1 1\nnonsense\n"
    put(tmp_path, "Foo-a", becoming("Foo-a", 2) + colours)
    rule = life.parse_rule("Foo-a", folders=[tmp_path])
    elsewhere = life.parse_rule("Foo-a", sources=[rule.source])
    for each in (rule, elsewhere, pickle.loads(pickle.dumps(rule))):
        assert each.colours == ((1, 2, 3), (0, 0, 0), (10, 20, 30))
        assert each.state_names == ("", "", "two")
    assert elsewhere.source == rule.source


@pytest.mark.parametrize("name", ["WireWorld", "LifeHistory", "Foo"])
def test_looks_alone_restyle_a_rule(name, tmp_path):
    put(tmp_path / "golly", "Foo", becoming("Foo", 2) + "@COLORS\n1 9 9 9")
    rule = life.parse_rule(name, folders=[put(tmp_path, name, f"@RULE {name}\n@COLORS\n1 4 5 6")])
    assert rule == life.parse_rule(name)
    assert rule.colours[1] == (4, 5, 6) != life.parse_rule(name).colours[1]


GOLLY_FOLDERS = folders.golly_folders.__wrapped__


@pytest.mark.parametrize(
    ("platform", "own", "installed"),
    [
        ("linux", ".golly", "golly-4.3-gtk-64bit"),
        ("darwin", "Library/Application Support/Golly", "Applications/golly-4.3-mac"),
        ("win32", "Roaming/Golly", "Programs/Golly"),
    ],
)
def test_where_golly_keeps_rules(platform, own, installed, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("APPDATA", str(tmp_path / "Roaming"))
    for folder in (own, installed):
        (tmp_path / folder / "Rules").mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.setattr("shutil.which", lambda name: None)
        patch.setattr(sys, "platform", platform)
        users, supplied = GOLLY_FOLDERS()
    assert users == (tmp_path / own / "Rules",)
    assert tmp_path / installed / "Rules" in supplied


def test_well_known_names():
    for key, spelling in well_known().items():
        assert str(life.parse_rule(key)) == spelling
    names = {"dry life": "B37/S23", "Conway’s Life": "B3/S23", "Day and Night": "B3678/S34678"}
    for name, spelling in (names | {"modJvN-32": "Hutton32", "3-4 Life": "B34/S34"}).items():
        assert str(life.parse_rule(name)) == spelling
    with pytest.raises(life.UnknownRuleError):
        life.parse_rule("Conway--")


def test_wireworld_carries_an_electron():
    wire = life.from_array([[2, 1, 3, 3, 3]], 0, 0, "WireWorld")
    assert wire.advance(2) == life.from_array([[3, 3, 2, 1, 3]], 0, 0, "WireWorld")


def test_langtons_ant_builds_its_highway():
    ant = life.from_array([[2]], 0, 0, "Langtons-Ant").advance(11_000)
    (before,), (after,) = (each.where(*range(2, 10)).cells() for each in (ant, ant.advance(104)))
    assert abs(after - before).tolist() == [2, 2]


@pytest.mark.parametrize("name", ["JvN29", "Nobili32"])
def test_five_pulses_build_an_arrow(name):
    # 10000, running east, leaves an arrow that points east.
    line = life.from_array([[9, 9, 9, 9, 13]], 0, 0, name)
    assert line.advance(5) == life.from_array([[9] * 6], 0, 0, name)


@pytest.mark.parametrize("format", ["rle", "macrocell"])
@pytest.mark.parametrize("ending", ["\x1a", "# \0", "# \ud800"], ids=ascii)
def test_no_character_of_a_rule_file_harms_a_saved_pattern(format, ending):
    table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
    rule = life.parse_rule("Odd", sources=[f"@RULE Odd\n{table}{ending}"])
    dot = life.from_cells([(3, 4)], rule)
    assert life.parse(life.to_text(dot, format)) == dot


def test_a_row_of_only_commas_is_refused():
    table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n,,\n"
    with pytest.raises(life.PatternError, match="line 6: a row needs 6 entries"):
        life.parse_rule("Odd", sources=[f"@RULE Odd\n{table}"])
