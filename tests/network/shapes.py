"""Networks too large to list, each as text with its queries and their evidence."""


def chain(length):
    rows = [
        rf"cpt(x({n + 1}) | x({n}), [0.998, 0.999]). cpt(x({n + 1}) | \+ x({n}), [0.001, 0.002])."
        for n in range(1, length)
    ]
    last, middle = f"x({length})", f"x({length // 2})"
    return "\n".join(["cpt(x(1), [0.3, 0.4]).", *rows]), [(last, "true"), ("x(1)", last), (middle, f"x(1), {last}")]


def one_disease(count):
    rows = [rf"cpt(t({n}) | ill, [0.6, 0.62]). cpt(t({n}) | \+ ill, [0.4, 0.42])." for n in range(count)]
    results = ["\\+ " * (n % 2) + f"t({n})" for n in range(count)]
    return "\n".join(["cpt(ill, [0.01, 0.02]).", *rows]), [
        ("ill", ", ".join(results)),
        ("t(0)", ", ".join(results[1:])),
    ]


def noisy_or(count):
    facts = [f"default(c({n}), 0.02). cause(down | c({n}), 0.1)." for n in range(count)]
    return "\n".join(["default(down, 0.01).", *facts]), [("down", "true"), ("c(0)", "down")]


def odds_ratios(count):
    facts = [f"default(f({n}), [0.2, 0.3]). odds_ratio(ill | f({n}), [1.02, 1.05])." for n in range(count)]
    seen = ", ".join("\\+ " * (n % 3 > 0) + f"f({n})" for n in range(count - 10))
    return "\n".join(["default(ill, [0.01, 0.02]).", *facts]), [("ill", seen), (f"f({count - 1})", f"ill, {seen}")]
