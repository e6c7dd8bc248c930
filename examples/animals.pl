% A class hierarchy kept as tables, from which rules make the facts.

kind(mammal, animal).
kind(bird, animal).
kind(bat, mammal).
kind(whale, mammal).
kind(platypus, mammal).
kind(penguin, bird).
kind(ostrich, bird).
kind(sparrow, bird).

trait(animal,   fly,      seldom).
trait(animal,   swim,     seldom).
trait(animal,   lay_eggs, mostly).
trait(mammal,   lay_eggs, seldom).
trait(mammal,   fur,      mostly).
trait(bird,     fly,      mostly).
trait(bat,      fly,      mostly).
trait(whale,    swim,     mostly).
trait(whale,    fur,      seldom).
trait(platypus, swim,     mostly).
trait(platypus, lay_eggs, mostly).
trait(penguin,  fly,      seldom).
trait(penguin,  swim,     mostly).
trait(ostrich,  fly,      seldom).

share(mostly, [0.9, 1]).
share(seldom, [0, 0.1]).

strict(Class | Kind) :-
    kind(Kind, Class).

% The kinds of one class exclude each other.
strict(at_most_one(Kinds)) :-
    setof(Kind, kind(Kind, _Class), Kinds).

default(Trait | Class, Bounds) :-
    trait(Class, Trait, Word),
    share(Word, Bounds).

query(lay_eggs, platypus).
query(fur, platypus).
