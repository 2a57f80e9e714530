# The words by which a sentence forbids an import or a call, in lower case and without accents.

# It forbids what follows.
banning: never not don't dont no avoid cannot can't forbid ban jamais pas aucun aucune eviter evitez interdire interdit
  nunca nao evite evitar не никогда нельзя запрещено
# It forbids what comes before, as in "`moment` is forbidden".
banned: forbidden prohibited banned interdit interdite interdits proscrit proscrite proibido
# Those of the first list that leave no doubt.
firm: never avoid forbid ban jamais eviter evitez interdire interdit nunca никогда нельзя запрещено
using: use uses using read utiliser utilisez lire usar использовать
importing: import imports imported importing importer importez importent importe importar depend dependency dependance
  module package library librairie bibliotheque импортировать импорт
calling: call calls called calling appel appels appeler appelez appelle appellent chamar вызывать
# Next to a word that forbids, these tell what something does, and give no order.
describing: has have had does did calls imports uses reads
# These come between a subject and the word that forbids.
obliging: must should doit doivent deve devem
# These may stand between the words above and the name, or after it, and narrow nothing.
filling: do does ne may must should can ever be is are est sont может a an the any
  anything direct directly directement raw bare plain native function or and nor ou et ni de du d l le la les un une
  legacy inline client-side mutation instancier instantiate en on anywhere ничего
# These come before the files that it holds for, and those that it does not hold for.
inside: in inside within under from dans depuis sous em из в
outside: outside except hors dehors sauf fora вне кроме
# As a place, these mean every file.
everywhere: code codebase project projet app application production product source new
# What follows these is the reason, or what to do instead.
ending: use prefer always instead because since as so but utiliser utilisez preferer toujours car parce mais
# Functions that people name without their parentheses.
functions: fetch eval exec print alert confirm prompt require setTimeout setInterval
