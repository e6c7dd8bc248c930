% Triage at an emergency department's front desk.
%
% Every number here is invented, to show how such a theory is laid out. It is not medical advice.

variable(age, [child, adult, elderly]).

% What the terms mean.
strict(age = child | infant).
strict(age = elderly | care_home).
strict(age = adult | pregnant).
strict(chest_pain | crushing_pain).
strict(chest_pain | tender_chest_wall).
strict(\+ crushing_pain | tender_chest_wall).
strict(headache | thunderclap).
strict(headache | usual_migraine).
strict(\+ thunderclap | usual_migraine).
strict(injury | head_injury).
strict(injury | sprain).
strict(\+ head_injury | sprain).
strict(breathless | low_oxygen).

% Who needs a doctor within ten minutes. Most arrivals do not.
default(urgent, [0.05, 0.15]).

default(urgent | chest_pain,                    [0.4, 0.6]).
default(urgent | crushing_pain,                 [0.9, 1]).
default(urgent | tender_chest_wall,             [0.05, 0.1]).
default(urgent | (tender_chest_wall, diabetic), [0.25, 0.35]).

default(urgent | headache,       [0.05, 0.1]).
default(urgent | thunderclap,    [0.9, 1]).
default(urgent | usual_migraine, [0, 0.02]).

default(urgent | fever,                     [0.05, 0.15]).
default(urgent | (fever, infant),           [0.7, 0.9]).
default(urgent | (fever, stiff_neck),       [0.85, 1]).
default(urgent | (fever, immunosuppressed), [0.8, 0.95]).
default(urgent | (fever, care_home),        [0.4, 0.6]).

default(urgent | injury,                        [0.05, 0.15]).
default(urgent | sprain,                        [0, 0.02]).
default(urgent | head_injury,                   [0.2, 0.35]).
default(urgent | (head_injury, anticoagulated), [0.8, 0.95]).

default(urgent | breathless, [0.3, 0.5]).
default(urgent | low_oxygen, [0.95, 1]).
default(urgent | (breathless, pregnant), [0.7, 0.95]).

% What they will need.
default(ecg | chest_pain,                [0.95, 1]).
default(ecg | (chest_pain, age = child), [0.2, 0.4]).
default(blood_tests | chest_pain,        [0.8, 0.95]).
default(blood_tests | tender_chest_wall, [0.1, 0.3]).
default(blood_tests | fever,             [0.3, 0.5]).
default(blood_tests | (fever, infant),   [0.9, 1]).
default(blood_tests | (fever, immunosuppressed), [0.95, 1]).
default(scan | headache,                 [0.05, 0.15]).
default(scan | thunderclap,              [0.95, 1]).
default(scan | head_injury,              [0.3, 0.5]).
default(scan | (head_injury, anticoagulated), [0.95, 1]).
default(xray | injury,                   [0.5, 0.7]).
default(xray | sprain,                   [0.2, 0.4]).
default(xray | (injury, pregnant),       [0.05, 0.3]).
default(oxygen | breathless,             [0.3, 0.5]).
default(oxygen | low_oxygen,             [0.95, 1]).
default(escort | age = child,            [0.95, 1]).
default(escort | care_home,              [0.6, 0.8]).

% This morning's arrivals.
case(bed1, (crushing_pain, age = elderly, diabetic)).
case(bed2, (tender_chest_wall, age = adult)).
case(bed3, (fever, infant)).
case(bed4, (head_injury, anticoagulated, care_home)).
case(bed5, (usual_migraine, age = adult)).
case(bed6, (sprain, breathless)).

query(urgent, case(bed1)).
query(urgent, case(bed2)).
query(urgent, case(bed6)).
