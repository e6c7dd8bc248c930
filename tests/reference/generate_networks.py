"""Small random theories to read as networks, and questions about them. Some have a fault that must be refused."""

from .rule_networks import Refused, RuleNetwork

INTERVALS = ["[0.01, 0.02]", "0.1", "[0.2, 0.3]", "[0.25, 0.5]", "[0.45, 0.8]", "0.6", "[0.9, 0.95]", "[0, 0.3]", "1"]
SIZES = {"odds_ratio": ["2", "[1.5, 3]", "[0.25, 0.5]", "10"], "cause": ["0.1", "[0.2, 0.3]", "[0.9, 1]"]}


def consistent_draft(rng, family):
    """A draft that the reference takes, with the reference, and the drafts that it refused on the way."""
    refused = []
    while True:
        draft = family(rng)
        try:
            return draft, RuleNetwork(draft.text), refused
        except Refused:
            refused.append(draft)


class Draft:
    def __init__(self, rng):
        self.rng, self.sorts, self.lines, self.cuts = rng, {}, [], {}
        for name in "abcd"[: rng.choice([3, 4, 4])]:
            earlier = list(self.sorts)
            parents = rng.sample(earlier, min(len(earlier), rng.choice([1, 2, 2, 3])))
            self.sorts[name] = sort = rng.choice(["truth"] * 4 + ["[x, y, z]", "integer", "real"])
            if sort != "truth":
                self.lines.append(f"variable({name}, {sort}).")
            self.cuts[name] = rng.choice([[10], [10, 20]])
            (self.rows if sort in ("truth", "[x, y, z]") and rng.random() < 0.15 else self.rules)(name, parents)
        rng.shuffle(self.lines)

    @property
    def text(self):
        return "\n".join(self.lines)

    def literal(self, name, cuts=(10, 15, 20)):
        choice, sort = self.rng.choice, self.sorts[name]
        if sort in ("integer", "real"):
            return f"{name} {choice(['>=', '>=', '<'])} {choice(cuts)}"
        return choice(["", "", "\\+ "]) + (name if sort == "truth" else f"{name} = {choice('xyz')}")

    def condition(self, parents):
        rng = self.rng
        if not parents or rng.random() < 0.15:
            return "true"
        one, other = (self.literal(rng.choice(parents)) for _ in range(2))
        if len(parents) > 1 and rng.random() < 0.9:
            one, other = map(self.literal, rng.sample(parents, 2))
        elif rng.random() < 0.8:
            return one
        forms = [one] * 6 + [f"({one}, {other})"] * 3 + [f"({one} ; {other})", f"iff({one}, {other})"]
        return rng.choice(forms)

    def rows(self, name, parents):
        conditions = [literal := self.literal(parents[0]), f"\\+ ({literal})"] if parents else ["true"]
        for condition in conditions:
            if self.sorts[name] == "truth":
                self.lines.append(f"cpt({name} | {condition}, {self.rng.choice(INTERVALS)}).")
            else:
                numbers = self.rng.sample(["0.2", "0.3", "0.5"], 3)
                self.lines += [f"cpt({name} = {s} | {condition}, {p})." for s, p in zip("xyz", numbers, strict=True)]

    def rules(self, name, parents):
        rng, two_valued = self.rng, self.sorts[name] == "truth" or len(self.cuts[name]) == 1
        count = rng.randrange(5 if parents else 2)
        conditions = ["true"] * (rng.random() < 0.85) + [self.condition(parents) for _ in range(count)]
        for index, condition in enumerate(conditions):
            repeated = condition in conditions[:index]
            priority = rng.choice([0, index + 1, index + 1] if repeated else [0, 0, 0, 1])
            head = self.literal(name, self.cuts[name])
            self.lines.append(f"default({head} | {condition}, {rng.choice(INTERVALS)}, [priority({priority})]).")
        if parents and rng.random() < 0.5:
            head, bounds = self.literal(name, self.cuts[name]), rng.choice(["1", "1", "0", "[0.05, 0.7]"])
            self.lines.append(f"strict({head} | {self.condition(parents)}, {bounds}).")
        if parents and two_valued and self.sorts[name] != "[x, y, z]" and rng.random() < 0.5:
            kind, head = rng.choice(list(SIZES)), self.literal(name, self.cuts[name])
            for _ in range(rng.randint(1, 3)):
                self.lines.append(f"{kind}({head} | {self.condition(parents)}, {rng.choice(SIZES[kind])}).")
        if not conditions:
            self.lines.append(f"default({self.literal(name, self.cuts[name])}, 0.1).")

    def observation(self, name):
        if self.sorts[name] in ("integer", "real") and self.rng.random() < 0.5:
            return f"{name} = {self.rng.choice([3, 10, 12, 17, 40])}"
        return self.literal(name, (10, 12, 15, 20))

    def setting(self, name):
        values = {"truth": [name, f"\\+ {name}"], "[x, y, z]": [f"{name} = {state}" for state in "xyz"]}
        return f"do({self.rng.choice(values.get(self.sorts[name]) or [f'{name} = {n}' for n in (3, 12, 17, 40)])})"

    def question(self):
        rng, names = self.rng, list(self.sorts)
        pieces = [self.observation(name) for name in rng.sample(names, rng.randrange(3))]
        if rng.random() < 0.3:
            pieces.append(self.setting(rng.choice(names)))
        return self.literal(rng.choice(names), (10, 12, 20)), ", ".join(pieces) or "true"

    def row_question(self):
        """A question that reads one row, which the strict facts may exclude."""
        *earlier, name = list(self.sorts)[: self.rng.randint(2, len(self.sorts))]
        return self.literal(name, self.cuts[name]), ", ".join(map(self.setting, earlier))


class Lineage(Draft):
    """One variable with many rules, below ancestors whose strict facts bear on which rule is the more specific."""

    def __init__(self, rng):
        self.rng, self.lines = rng, []
        self.sorts = {"a": "truth", "b": "truth", "c": "truth", "d": "truth"}
        for child, earlier in (("b", "a"), ("c", "ab"), ("d", "abc")):
            if rng.random() < 0.75:
                self.lines.append(f"strict({self.literal(child)} | {self.literal(rng.choice(earlier))}).")
        self.lines += [f"default({name}, [0.25, 0.5])." for name in self.sorts]
        parents = rng.sample("abcd", rng.choice([2, 3]))
        self.sorts["e"] = sort = rng.choice(["truth", "truth", "[x, y, z]", "real"])
        self.cuts = {"e": [10, 20]}
        if sort != "truth":
            self.lines.append(f"variable(e, {sort}).")
        self.rules("e", parents)
        self.lines.append(f"default({self.literal('e', [10, 20])} | {self.condition(parents)}, [0.3, 0.7]).")

    def row_question(self):
        return self.literal("e", self.cuts["e"]), ", ".join(map(self.setting, "abcd"))
