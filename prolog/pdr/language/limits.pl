:- module(pdr_limits,
          [ limit/2,                    % ?Name, ?Most
            within_limit/2,             % +Name, +Amount
            over_limit/1                % +Name
          ]).

/** <module> How much input the language takes

Every limit on a theory's text and rules is here. The one limit on bytes, the
size of a file, is applied where bytes are read, in `pdr_lp/text.py`.
*/

%!  limit(?Name, ?Most) is nondet.

limit(nesting,          1_000).         % brackets or connectives inside each other
limit(clauses,          2_000_000).     % facts and rules in one file
limit(clause_length,    1_000_000).     % characters in one fact, rule or query
limit(digits,           10_000).        % in one number, the zeros of its exponent included
limit(prob_terms,       10_000).        % in one belief
limit(term_size,        1_000_000).     % parts of one belief, or of one fact that a program or rule made
limit(generated_facts,  500_000).       % by all the rules of a file
limit(rule_inferences,  30_000_000).
limit(rule_seconds,     10).            % of processor time, for rules whose single steps are slow
limit(rule_megabytes,   256).           % of stacks, and again of tables
limit(rule_characters,  50_000_000).    % in all the names that rules build

%!  within_limit(+Name, +Amount) is det.
%
%   @error resource_error(pdr_limit(Name)) if Amount is too much.

within_limit(Name, Amount) :-
    limit(Name, Most),
    (   Amount =< Most
    ->  true
    ;   over_limit(Name)
    ).

%!  over_limit(+Name) is det.
%
%   Always throws. A caller's placed/2 supplies the place.

over_limit(Name) :-
    throw(error(resource_error(pdr_limit(Name)), none)).
