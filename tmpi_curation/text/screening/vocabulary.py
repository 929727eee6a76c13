"""Words that say nothing about a subject, in English and French. All are folded (see `words.fold`)."""

from tmpi_curation.text.screening.words import word_set

ENGLISH_GRAMMAR = word_set("""
    a about above actually after again all almost already also although always am an and another any anybody anymore
    anyone anything anyway anyways are aren arent as at back be because been before being below both but by can cannot
    cant could couldn couldnt d did didn didnt do does doesn doesnt doing don done dont during each either else even
    ever every everyone everything for from get gets getting go goes going gone got had hadn has hasn have haven havent
    having he hence her here hers him his how however i if im in into is isn isnt it its itself ive just let lets like
    ll lot m made make makes many may maybe me might mine much must my myself neither never no nobody none nor not
    nothing now of often oh on once one only onto or other others our ours over own quite rather re really s shall she
    should shouldn simply since so some somehow someone something sometimes still such t than that thats the their
    theirs them then there therefore theres these they thing things this those though through thus to too u until upon
    ur us use used uses using ve very was wasn wasnt way we well were weren what whats when where whether which while
    who whom whose why will with without won wont would wouldn wouldnt yet you your youre yours
""")
FRENCH_GRAMMAR = word_set("""
    ai ainsi alors apres as assez au aucun aucune aussi autre autres aux avais avait avant avec avez avoir avons
    beaucoup bien c ca car ce ceci cela celle celles celui ces cest cet cette ceux chaque chez chose choses comme
    comment dans de deja depuis des donc dont du elle elles en encore entre es est et etaient etais etait ete etre eu
    faire fais fait faut il ils j jai jamais je juste l la le les leur leurs lorsque lui ma mais mes moi mon n ne ni
    non nos notre nous on ont ou par parce pas peu peut peuvent peux pour pourquoi puis puisque qu quand que quel
    quelle quelque qui quoi rien sa sans se selon sera serait ses si soit son sont suis sur ta te tes toi ton toujours
    tous tout toute toutes tres trop tu un une va vais vos votre vous vraiment y
""")

# Talk about answering, studying or oneself, where a reason should be. Words with a use in science stay out, so
# that "no work is done" and "it is at rest" count as reasons.
_EMPTY_TALK = word_set("""
    absolutely accident according agree alone alright ans answer answered answering answers apparently appropriate ask
    asked asking based basic basically bc bcs bcuz believe best better bla blah book bored boring bro bruh bye calculate
    calculated calculating calculation calculations calculator care case cause certain chapter check checked choice
    choices choose chose chosen class classic clear clearly click clicked clue come concept confused confusing correct
    correctly course coz cuz damn def definitely definition difficult dint doubt dude duh dunno earlier easy eh
    elimination enough equation equations exactly example explain explained explanation fact facts false feel feeling
    feels felt figure figured fine finish finished forget forgot formula formulae formulas found friend fun gave give
    given gives giving god gonna good goodbye google got great guess guessed guessing gut guy guys ha haha hahaha hate
    heard heck hell hello help hey hi hint hmm homework honest honestly hope hopefully huh hunch idc idea ideas idk
    incorrect instinct internet intuition intuitive kinda knew know knowing knowledge knows later learn learned learnt
    leave lecture lmao logic logical logically lol look looked looking looks love luck lucky magic man math maths means
    meant meh mentioned mind mistake na nah need next nice nope note notes nvm obvious obviously ok okay omg online oops
    opinion option options paper perhaps pick picked please pls plz pretty previous previously probably problem prof
    professor q question questions quiz randomly rationale read reading reason reasonable reasoning reasons recall
    remember right rlly said saw say saying says see seem seemed seems seen sense show sir skip slide slides solve
    solved sorry sounded sounds stated stuck studied study stuff sucks suppose sure talking tbh teacher tell telling
    tells test text textbook thank thanks think thinking thought thx tired told tried true trust try trying typed ugh uh
    um understand understood unknown unsure video wait wanna want watch whatever woah worked works wow write written
    wrong wrote ya yas yay ye yea yeah yeet yep yes yo yolo yup
    aide aidez allo bah ben bof bon bonjour bonne calcul calcule calculs chance choisi choix clair comprend comprends
    compris cours crois demande desole desolee devine devoir dis dit dites donne donnez ecrit euh evidemment evident
    explication facile fausse faux formule formules hasard idee impression jsp logique lu manuel mauvaise mdr meilleure
    merci ouais oublie oui parait pense pif plait raison repondre repondu reponse sais sait salut savoir semble souviens
    stp svp veux voila voir vrai vraie vu
""")

FILLER = ENGLISH_GRAMMAR | FRENCH_GRAMMAR | _EMPTY_TALK
