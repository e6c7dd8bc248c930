% Whom to refer for a biopsy for coeliac disease. The numbers are invented, and are not medical advice.
%
%     pdr batch examples/coeliac.pl examples/coeliac.csv --query coeliac --claim refer 'prob(coeliac, [0.1, 1])'

variable(ttg, real, [range(0, 1000), unit('U/mL')]).        % the antibody test
variable(ferritin, real, [range(0, 5000), unit('ug/L')]).   % iron stores
variable(sex, [female, male]).

% How common each trait is. These count only where a record leaves it blank.
default(sex = female, [0.5, 0.55]).
default(relative, [0.02, 0.04]).
default(twin, [0.0001, 0.0002]).
strict(relative | twin).
default(diabetes, [0.005, 0.01]).
default(iga_deficient, [0.002, 0.003]).
default(gluten_free, [0.03, 0.06]).

% The risk of someone with none of the factors, and the factors. The one for a twin replaces the one for a relative.
default(coeliac, [0.005, 0.008]).
odds_ratio(coeliac | sex = female,  [1.4, 1.7]).
odds_ratio(coeliac | relative,      [8, 11]).
odds_ratio(coeliac | twin,          [150, 250]).
odds_ratio(coeliac | diabetes,      [5, 7]).
odds_ratio(coeliac | iga_deficient, [8, 12]).

% The antibody test, which misses the disease in two groups of patients.
default(ttg >= 10  | coeliac,    [0.9, 0.94]).
default(ttg >= 100 | coeliac,    [0.45, 0.55]).
default(ttg >= 10  | \+ coeliac, [0.02, 0.03]).
default(ttg >= 100 | \+ coeliac, [0.0005, 0.001]).
default(ttg >= 10  | (coeliac, gluten_free),   [0.3, 0.45]).
default(ttg >= 10  | (coeliac, iga_deficient), [0.05, 0.1]).

% Low iron is common in the disease, and in healthy women.
default(ferritin < 15 | coeliac,                    [0.35, 0.45]).
default(ferritin < 15 | \+ coeliac,                 [0.02, 0.03]).
default(ferritin < 15 | (\+ coeliac, sex = female), [0.1, 0.14]).

alias(sex = female, 'F').
alias(sex = male, 'M').

query(coeliac, (sex = male, ttg = 24, ferritin = 9)).
query(coeliac, (relative, ttg = 2)).
query(coeliac, (relative, ttg = 2, iga_deficient)).
