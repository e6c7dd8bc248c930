:- module(pdr,
          [ tight/3,                    % ?Query, +Evidence, -Interval
            tight/4,                    % ?Query, +Evidence, -Interval, +Options
            entails/2,                  % ?Belief, +Evidence
            entails/3,                  % ?Belief, +Evidence, +Options
            verdict/3,                  % ?Belief, +Evidence, -Verdict
            verdict/4,                  % ?Belief, +Evidence, -Verdict, +Options
            why/3,                      % ?Query, +Evidence, -Explanation
            why/4,                      % ?Query, +Evidence, -Explanation, +Options
            marginals/2,                % +Evidence, -Marginals
            marginals/3,                % +Evidence, -Marginals, +Options
            most_probable/2,            % +Evidence, -Ranking
            most_probable/3,            % +Evidence, -Ranking, +Options
            next_test/3,                % +Query, +Evidence, -Ranking
            next_test/4,                % +Query, +Evidence, -Ranking, +Options
            sensitivity/3,              % +Query, +Evidence, -Ranking
            sensitivity/4,              % +Query, +Evidence, -Ranking, +Options
            export_network/3,           % +Format, -Text, +Options
            z_partition/1,              % -Levels
            z_partition/2,              % -Levels, +Options
            consistent/0,
            consistent/1,               % +Options
            tolerated/3,                % +Default, +Defaults, +Options
            admissible_ordering/2,      % ?Pairs, +Options
            load_theory/2,              % +File, -Theory
            load_theory/3,              % +File, -Theory, +Options
            facts_theory/2              % +Facts, -Theory
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(pdr/api/calls).
:- use_module(pdr/api/messages).

/** <module> Probabilistic default reasoning

State rules that have exceptions, with rough numbers, and ask what follows for
one case:

```
:- use_module(library(pdr)).

strict(bird | penguin).
default(legs | bird,    [0.95, 1]).
default(fly  | bird,    [0.9, 0.95]).
default(fly  | penguin, [0, 0.05]).

?- tight(fly, penguin, Interval).
Interval = [0, 1r20].
?- entails(prob(legs, [0.9, 1]), penguin).
true.
```

The more specific default about flying overrides the general one, and legs are
still inherited. Every bound is exact.

Predicates take these options:

  - under(?Semantics)
    One of `zero`, `one`, `z`, `lex`, `w`, `ce` (the default) and, for a network,
    `bayes`. Unbound, it enumerates those that apply.
  - theory(+Theory)
    From load_theory/2 or facts_theory/2. Without it, the theory is the calling
    module's own facts, such as its default clauses, as they stand.
  - time_limit(+Seconds)
    For each solution, with the reading and ranking of the theory that it waits for.
  - effort(+Steps)
    How far an interval network's bounds are narrowed.
  - attained(-Interval)
    Two posteriors that networks within the rows do have. Where an answer is tight, that answer.
  - vacuous(+Boolean)
    Whether impossible evidence entails everything. By default it is an error.
  - notes(-Notes)
    A list of note(Kind, Text). Without it, an unknown proposition is a warning.

Variables in a query range over the propositions of the theory, and case(Name)
in evidence over its cases. Ground calls leave no choice point. Bad input and
limits throw error(_, _) terms that print_message/2 explains.
*/

:- module_transparent
    tight/3, tight/4, entails/2, entails/3, verdict/3, verdict/4, why/3, why/4, z_partition/1, z_partition/2,
    most_probable/2, most_probable/3, next_test/3, next_test/4, sensitivity/3, sensitivity/4, export_network/3,
    marginals/2, marginals/3, consistent/0, consistent/1, tolerated/3, admissible_ordering/2.

%!  tight(+Query, +Evidence, -Interval) is det.
%!  tight(?Query, +Evidence, -Interval, +Options) is nondet.
%
%   Interval is the tightest `[Lower, Upper]` that follows for the conditional
%   Query, or `empty(impossible_evidence)` or `empty(impossible_condition)`.

tight(Query, Evidence, Interval) :-
    tight(Query, Evidence, Interval, []).

tight(Query, Evidence, Interval, Options) :-
    context_module(Module),
    call_question(Module, tight, [Query, Evidence], Options, Interval).

%!  entails(+Belief, +Evidence) is semidet.
%!  entails(?Belief, +Evidence, +Options) is nondet.
%
%   Belief holds in every model that the semantics chooses for Evidence.
%
%   @error pdr_impossible_evidence(Text) if there is none, unless vacuous(true).

entails(Belief, Evidence) :-
    entails(Belief, Evidence, []).

entails(Belief, Evidence, Options) :-
    context_module(Module),
    call_question(Module, entails, [Belief, Evidence], Options, yes).

%!  verdict(+Belief, +Evidence, -Verdict) is det.
%!  verdict(?Belief, +Evidence, -Verdict, +Options) is nondet.
%
%   Verdict is `yes` if Belief is entailed, `no` if its negation is, `unknown`
%   if neither is, and `impossible` if Evidence leaves no model.

verdict(Belief, Evidence, Verdict) :-
    verdict(Belief, Evidence, Verdict, []).

verdict(Belief, Evidence, Verdict, Options) :-
    context_module(Module),
    call_question(Module, verdict, [Belief, Evidence], Options, Verdict).

%!  why(+Query, +Evidence, -Explanation:dict) is det.
%!  why(?Query, +Evidence, -Explanation:dict, +Options) is nondet.
%
%   Explanation gives the reasons for the answer to Query, a conditional or a
%   belief. `print_message(information, pdr(Explanation))` puts the main ones into words,
%   and `pdr(all(Explanation))` all of them. With the option brief(true), only the main ones are found.

why(Query, Evidence, Explanation) :-
    why(Query, Evidence, Explanation, []).

why(Query, Evidence, Explanation, Options) :-
    context_module(Module),
    call_question(Module, why, [Query, Evidence], Options, Explanation).

%!  marginals(+Evidence, -Marginals:pairs) is det.
%!  marginals(+Evidence, -Marginals:pairs, +Options) is nondet.
%
%   Marginals holds `Proposition-Interval` for every proposition, with Interval
%   as in tight/3. A network finds them all in one pass.

marginals(Evidence, Marginals) :-
    marginals(Evidence, Marginals, []).

marginals(Evidence, Marginals, Options) :-
    context_module(Module),
    call_question(Module, marginals, [Evidence], Options, Marginals).

%!  most_probable(+Evidence, -Ranking:pairs) is det.
%!  most_probable(+Evidence, -Ranking:pairs, +Options) is det.
%
%   Ranking holds `Assignment-Posterior` for the most probable values of a point network's
%   variables, best first. Options are also of(Variables), by default all, and top(Count), by default 1.
%
%   @error pdr_impossible_evidence(Text), as do next_test/4 and sensitivity/4.

most_probable(Evidence, Ranking) :-
    most_probable(Evidence, Ranking, []).

most_probable(Evidence, Ranking, Options) :-
    context_module(Module),
    call_question(Module, most_probable, [Evidence], Options, Ranking).

%!  next_test(+Query, +Evidence, -Ranking:pairs) is det.
%!  next_test(+Query, +Evidence, -Ranking:pairs, +Options) is det.
%
%   Ranking holds `Variable-Bits` of mutual information with Query, a variable or a formula,
%   best first. The option among(Variables) names those to rank.

next_test(Query, Evidence, Ranking) :-
    next_test(Query, Evidence, Ranking, []).

next_test(Query, Evidence, Ranking, Options) :-
    context_module(Module),
    call_question(Module, next_test, [Query, Evidence], Options, Ranking).

%!  sensitivity(+Query, +Evidence, -Ranking:pairs) is det.
%!  sensitivity(+Query, +Evidence, -Ranking:pairs, +Options) is det.
%
%   Ranking holds `Fact-Effect`, largest in size first. The effect of a point is the posterior's
%   derivative. That of an interval is how much narrower the answer is with it at its midpoint.

sensitivity(Query, Evidence, Ranking) :-
    sensitivity(Query, Evidence, Ranking, []).

sensitivity(Query, Evidence, Ranking, Options) :-
    context_module(Module),
    call_question(Module, sensitivity, [Query, Evidence], Options, Ranking).

%!  export_network(+Format, -Text:string, +Options) is det.
%
%   Text is the theory, which must be a point network, as a `bif` or `xmlbif` file.

export_network(Format, Text, Options) :-
    must_be(atom, Format),
    context_module(Module),
    call_question(Module, export, [], [format(Format)|Options], Text).

%!  z_partition(-Levels) is det.
%!  z_partition(-Levels, +Options) is det.
%
%   Levels are lists of `default(Conditional, [Lower, Upper])`, most general first.
%
%   @error pdr_inconsistent(Kind, Facts) if there is no z-partition.

z_partition(Levels) :-
    z_partition(Levels, []).

z_partition(Levels, Options) :-
    context_module(Module),
    call_question(Module, z_partition, [], Options, Levels).

%!  consistent is semidet.
%!  consistent(+Options) is semidet.
%
%   The strict facts have a model, and the defaults have a z-partition.

consistent :-
    consistent([]).

consistent(Options) :-
    context_module(Module),
    call_question(Module, consistent, [], Options, @(true)).

%!  tolerated(+Default, +Defaults:list, +Options) is semidet.
%
%   The strict facts of the theory and Defaults have a model that verifies
%   Default. All are written as `default/1` or `default/2` facts.

tolerated(Default, Defaults, Options) :-
    context_module(Module),
    call_question(Module, tolerated, [Default, Defaults], Options, @(true)).

%!  admissible_ordering(+Pairs, +Options) is semidet.
%!  admissible_ordering(-Pairs, +Options) is multi.
%
%   Pairs holds `Low-High` for defaults of the theory, and its transitive closure
%   is an admissible priority ordering. Every admissible ordering contains one
%   of those that are enumerated.

admissible_ordering(Pairs, Options) :-
    context_module(Module),
    (   var(Pairs)
    ->  call_question(Module, orderings, [], Options, Pairs)
    ;   call_question(Module, admissible, [Pairs], Options, @(true))
    ).

%!  load_theory(+File, -Theory) is det.
%!  load_theory(+File, -Theory, +Options) is det.
%
%   Theory holds the facts of a file of facts, or of another tool's file, read as data. Options are
%   root(Folder), below which it may include files, and encoding(Name), which replaces a guess.

load_theory(File, Theory) :-
    load_theory(File, Theory, []).

load_theory(File, Theory, Options) :-
    must_be(list, Options),
    maplist(load_option, Options),
    must_be(text, File),
    atom_string(Path, File),
    own_theory(file(Path, Options), Theory).

load_option(Option) :-
    must_be(nonvar, Option),
    (   ( Option = root(Text) ; Option = encoding(Text) )
    ->  must_be(text, Text)
    ;   domain_error(pdr_option, Option)
    ).

%!  facts_theory(+Facts:list, -Theory) is det.

facts_theory(Facts, Theory) :-
    must_be(list, Facts),
    own_theory(terms(Facts), Theory).
