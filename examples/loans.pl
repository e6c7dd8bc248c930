% A credit union's view of who repays a personal loan. The numbers are invented.
%
%   pdr batch examples/loans.pl examples/loans.csv --query repays --claim approve 'prob(repays, [0.85, 1])'

variable(score, integer, [range(300, 850)]).
variable(debt_to_income, real, [range(0, 200), unit('%')]).
variable(employment, [employed, self_employed, retired, unemployed]).

default(repays, [0.76, 0.8]).
default(repays | score >= 660, [0.86, 0.89]).
default(repays | score >= 740, [0.95, 0.98]).
default(repays | score < 560, [0.4, 0.52]).

% Heavy debt counts against any score, and least against the best.
default(repays | debt_to_income > 43, [0.55, 0.68], [priority(1)]).
default(repays | (debt_to_income > 43, score >= 740), [0.9, 0.93], [priority(1)]).

% Without an income, the score and the debt say little. A guarantor makes up for most of that.
default(repays | employment = unemployed, [0.3, 0.38], [priority(2)]).
default(repays | (employment = unemployed, guarantor), [0.81, 0.84], [priority(2)]).

% Nothing outweighs being behind with a loan today.
default(repays | in_arrears, [0.15, 0.25], [priority(3)]).

% How the loan system spells things.
alias(score, 'Credit score').
alias(debt_to_income, 'DTI').
alias(employment = employed, 'Full time').
alias(employment = employed, 'Part time').
alias(employment = unemployed, 'Not working').
