"""Writes simulated motor policies: `python examples/claims.py ROWS SEED > claims.csv`."""

import random
import sys

rows, seed = map(int, sys.argv[1:])
draws = random.Random(seed)
print("Age,Urban,Garage,Claim")
for _ in range(rows):
    age, urban, garage = 18 + int(60 * draws.random() ** 1.3), draws.random() < 0.4, draws.random() < 0.5
    risk = (0.55 if urban else 0.2) if age < 25 else 0.05
    cells = ["" if draws.random() < 0.02 else age, urban, garage, draws.random() < risk]
    print(*("yes" if cell is True else "no" if cell is False else cell for cell in cells), sep=",")
