"""Families of theories that defeat the reasoner's shortcuts. SIZE is about the number of constraints."""

from fractions import Fraction

from tests.benchmark.workloads import BANDS, ONE, Workload, diagnosis, diamonds


def ladder(size, r):
    """One deep line of subclasses that keep overriding two traits, so slices are long and ranks are many."""
    w, depth = Workload(), size // 2
    for c in range(depth):
        if c:
            w.strict.append((f"class{c - 1}", f"class{c}", ONE, ONE))
        w.defaults.append((f"trait{r.randrange(2)}", f"class{c}", *r.choice(BANDS)))
    w.queries = [(f"trait{i % 2}", f"class{r.randrange(depth // 2, depth)}") for i in range(5)]
    return w


def chain(size, r):
    """Each link makes the next likely, so the answer depends on every link and no atom is ever certain."""
    w = Workload()
    for i in range(size):
        low = r.randint(90, 97)
        w.defaults.append((f"link{i + 1}", f"link{i}", Fraction(low, 100), Fraction(low + 2, 100)))
    w.queries = [(f"link{r.randrange(size // 2, size)}", "link0") for _ in range(3)]
    return w


def hub(size, r):
    """One class with many traits, and many subclasses that each override one, so every class wakes every trait."""
    w, count = Workload(), size // 3
    for i in range(count):
        w.strict.append(("root", f"class{i}", ONE, ONE))
        w.defaults.append((f"trait{i}", "root", *r.choice(BANDS)))
        w.defaults.append((f"trait{r.randrange(count)}", f"class{i}", *r.choice(BANDS)))
    w.queries = [(d[0], d[1]) for d in r.sample(w.defaults[1::2], 5)]
    return w


def doubtful(size, r):
    """Diagnosis where all the findings are uncertain, so none is propagated and the case does not split."""
    w = diagnosis(size, r)
    w.queries = [
        (query, ("and", *[("prob", finding, True, Fraction(r.randint(80, 95), 100), ONE) for finding in given[1:]]))
        for query, given in w.queries[:5]
    ]
    return w


def joined(size, r):
    """Diamonds under a query that joins them all, so that it has 2^(SIZE/2) best subsets."""
    w = diamonds(size, r)
    views = [f"view{i}" for i in range(size // 2)]
    w.queries = [((connective, *views), w.queries[0][1]) for connective in ("or", "and")]
    return w


FAMILIES = {family.__name__: family for family in (ladder, chain, hub, doubtful, joined)}
