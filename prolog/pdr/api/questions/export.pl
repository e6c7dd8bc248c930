:- module(pdr_export,
          [ export/3                    % +Theory, +Options, -Result
          ]).
:- use_module(library(lists)).
:- use_module('../../base/bridge').
:- use_module('../../network/wire').

/** <module> A point network in another tool's format */

%!  export(+Theory, +Options, -Result) is det.
%
%   The option `format` names it. The value is the text of the file.

export(Theory, Options, noted(Text, Notes)) :-
    get_dict(format, Options, Format),
    network_call(Theory, complete, [], _),
    theory_network(Theory, Network),
    python('pdr_lp.formats':network_text(Network, Format), Text-Remarks),
    findall(note(renamed, Remark), member(Remark, Remarks), Notes).
