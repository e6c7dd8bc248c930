% Who makes a claim within a year. `pdr fit` finds the numbers: see docs/tutorial-data.md.
variable(age, integer, [range(17, 110)]).
default(claim, fit).
default(claim | age < 25, fit).
