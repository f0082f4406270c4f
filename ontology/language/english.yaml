# English that holds for any disease. docs/ontology.md explains the notation.

# Wherever a phrase has the word on the left, the words on the right match too.
forms:
  ache: [aching, ached, achy, achey, acheing, ake, akes, aching]
  appetite: [apetite, appitite, apitite, appetight, apatite]
  cancer: [cancerous, canser, cancor, cancr, caner, cacer, cancar, cnacer, cancre]
  cat: [cats]
  color: [colour, colored, coloured, colours, coloring, colouring]
  cramp: [cramping, crampy]
  diagnosed: [dx, dxd, dxed, diag, diagnoised, diagonsed, dignosed, diognosed, diagnozed]
  dog: [dogs]
  eat: [eating, eats]
  eye: [eyes, eyeball, eyeballs]
  feel: [feeling, felt]
  have: [hav, hve, ahve]
  hurt: [hurting]
  leg: [legs]
  arm: [arms]
  rib: [ribs, ribcage]
  look: [looking, looked]
  lose: [losing, lost, loosing, loose]
  pain: [painful, pian, painfull]
  pet: [pets]
  sore: [soreness]
  swollen: [swelling, swell, swells, swelled, swolen, swoollen, swollon]
  turn: [turning, turned]
  weight: [wieght, weigth, wight]
  with: [w, wth, wit]

# One slip of typing in these still matches.
misspelt: [adenocarcinoma, appetite, carcinoma, chemotherapy, cigarette, diagnosed, diagnosis, metastatic,
  unexplained]

words:
  # Words for symptoms
  pain: [pain, ache, hurt, sore, cramp, spasm, discomfort, tender, tenderness, throbbing, agony, twinge,
    killing me, stabbing]
  degree: [very, really, so, too, quite, extremely, super, pretty, slightly, a bit, a little, kind of, kinda,
    almost, always, constantly, still, suddenly, often, sometimes, more, much, all, bit, unusually, abnormally]
  # What may stand between a part of the body and what is wrong with it.
  link: [<degree>, is, are, was, were, has, have, been, be, being, get, gets, getting, got, keep, look, feel,
    seem, turn, gone, going, went, become, became, becoming, start, started, came out, comes out, coming out,
    my, the, a, an, your, his, her, in, on, of, at, to, and, or, that, like, with, color, now]
  side: [upper, lower, low, mid, middle, left, right, side, sided, center, centre, top, bottom, part, area,
    region, whole, entire, both, around, across, under, below, above, near, behind, between, into, through,
    down, up, along, over, inside, radiating, radiates, spreading, shooting, muscle, deep]
  cannot: [cant, cannot, can not, couldnt, unable to, not able to, struggling to, hard to, difficult to,
    trouble, difficulty, problem, struggle to]

  appetite_lost:
    - <no|poor|low|little|small|bad|zero|less|without> appetite
    - {near: [appetite, [lose, loss, lack, lacking, decrease, decreased, decreasing, reduced, diminished, gone,
        poor, disappeared, dropped, declining, change]], between: [<link>, sudden]}
    - <dont|do not|doesnt|didnt|never|hardly|barely> have <an|any|much|much of an|> appetite
    - <not|never|no longer|rarely|dont|do not|am not|arent|isnt> <feel|get|been|getting|> <maybe degree>
      <as|that|> hungry
    - <no|lack of|loss of|lost> <my|> hunger
    - <dont|do not|not|never|doesnt> <feel like|want to|wanting to|wanna|fancy> eat
    - <no|lost|loss of|lack of> <the|my|all|> <desire|interest|urge|will> <to|in|for> <eat|food>
    - <cannot> eat <end>
    - <cannot> eat <anything|much|anymore>
    - <barely|hardly> eat
    - off <my|his|her> food
    - gone off food
    - early satiety
    - full <maybe degree> <quickly|fast|easily>
    - full after <some only|just|a|few|two|eating|couple|of> <bite|little|small|mouthful>
  other_appetite: [risk appetite, appetite for <risk|destruction|change|reform>, sexual appetite, suppressant,
    not hungry but]

  weight_lost:
    - near:
        - [weight loss, weightloss, loss <of|in> weight, weight <drop|dropping|dropped|falling>,
           <lose|drop|dropping|dropped|shedding> <some degree> <a lot of|alot of|lots of|> weight,
           <lost|losing|loosing|dropped> <maybe word> <maybe word> <pound|lbs|lb|kg|kgs|kilo|stone>]
        - [sudden, suddenly, unexplained, unexplainable, unintentional, unintentionally, unintended,
           unexpected, unexpectedly, involuntary, unwanted, unplanned, abnormal, unusual, mysterious,
           <without|not|not even|wo> <even|> <trying|dieting|reason|meaning>, <no|any> <maybe word> reason,
           dont know why, not on a diet, symptom, cancer, fatigue, tired, pain, nausea, appetite, cough,
           diarrhea, night sweats, worried, despite eating, <but|while|still> eat <normally|more|a lot>]
      within: 6
    - <am i|i keep|keep|keeps> <maybe degree> <losing|loosing|dropping> <some degree> weight
    - <cause|reason> <of|for|> <rapid|extreme|drastic|severe|> weight loss <end>
    - <rapid|drastic|severe|excessive|significant|dramatic|extreme> weight loss <cause|reason|in>
    - <start> <rapid|drastic|severe|excessive|significant> weight loss <end>
    - <losing|loosing> <too much weight|weight too fast|weight too quickly|weight rapidly>
    - <cannot> <keep weight on|keep on weight>
    - <cachexia|wasting away>
  slimming: [how to lose, how can i lose, not <losing|loosing>, <cannot> lose, pill, supplement, shake, plan,
    program, programme, surgery, tips, secret, workout, hypnosis, want to lose]

  tobacco: [cigarette, cigar, cig, cigs, ciggies, tobacco, nicotine, nicorette, chantix, marlboro, smoker,
    smoking, chainsmoking, <quit|stop|stopped|quitting|i|used to> smoke, i <have|> smoked, pack a day]
  other_smoke: [charcoal, grill, bbq, barbecue, barbeque, brisket, rib, meat, pork, salmon, turkey, chicken,
    fish, sausage, jerky, ham, bacon, cheese, venison, beef, recipe, wood, pellet, propane, offset, weber,
    masterbuilt, traeger, brinkmann, brinkman, <electric|gas|vertical|barrel|drum|bee|homemade|bradley> smoker,
    smoker <box|cover|plan|part|review|trailer|for sale>, <build|building> a smoker, engine, exhaust, mower,
    car <is|> smoking, <oven|motor|truck|brake|fireplace|stove|dryer|tire> <is|> smoking,
    smoking <gun|hot|jacket|ace|mirror|fetish|girl|babe>, <non|no|never> <smoking|smoker>, weed, pot, marijuana,
    cannabis, crack, meth, cigarette <lighter|boat|pants|case|card|holder|beetle>, cigar <box|city|boat|band>,
    tobacco <road|company|industry|farm|farming|farmer|plant|seed|barn|stock|settlement|market|mosaic|dock>,
    tax, ban, law, ordinance, legislation, bureau, atf, firearm, lawsuit, advertising, ads, policy, regulation]

  # Who else a query may be about
  animal: [dog, cat, pet, puppy, pup, pups, kitten, kitty, doggy, doggie, canine, feline, horse, equine, foal,
    pony, hamster, gerbil, guinea pig, rabbit, bunny, ferret, rat, rats, mouse, mice, bird, parrot, parakeet,
    budgie, cockatiel, goldfish, betta, gecko, lizard, iguana, bearded dragon, snake, turtle, tortoise, frog,
    cattle, livestock, swine, calves scours, goat, sheep, piglet, deer, raccoon, squirrel, bat, bats, owl,
    penguin, wolf, animal, veterinary, veterinarian, labrador, retriever, beagle, terrier, poodle, chihuahua,
    dachshund, bulldog, pitbull, yorkie, pug, husky, spaniel, collie, shih tzu, german shepherd, rottweiler,
    <my|our|in> <chickens|hens|cow|cows|pig|pigs>, <my|the> vet]
  relative: [mom, moms, mum, mums, mother, mommy, mummy, mama, momma, dad, dads, father, daddy, papa, parent,
    husband, hubby, wife, spouse, partner, boyfriend, girlfriend, bf, gf, fiance, fiancee, son, sons, daughter,
    child, brother, sister, sibling, aunt, auntie, uncle, cousin, niece, nephew, grandma, grandpa, grandmother,
    grandfather, grandad, granddad, granny, gran, nan, nana, grandparent, stepdad, stepmom, stepfather,
    stepmother, in law, mil, fil, relative, family member, loved one]
  somebody: [<relative>, <animal>, friend, coworker, co worker, colleague, boss, neighbor, neighbour, teacher,
    pastor, employee, client, someone, somebody, anyone, person, people, celebrity, celeb, actor, actress,
    singer, star, player, senator, judge, he, she, him, his, her, hes, shes]

  # The parts of a statement
  clinician: [doctor, dr, drs, doc, docs, oncologist, surgeon, specialist, consultant, gp, gi, physician,
    gastroenterologist, gastro, pulmonologist, radiologist, pathologist, hospital, they]
  test: [biopsy, scan, ct, mri, ultrasound, eus, ercp, endoscopy, pathology, report, result, test, xray, x ray]
  adverb: [just, recently, newly, now, also, too, only, finally, already, officially, actually, currently,
    still, really, definitely, sadly, unfortunately, then, today, yesterday, first, apparently, jus, jsut]
  number: [<a|> <few|couple|couple of>, a, one, two, three, four, five, six, seven, eight, nine, ten]
  when: [today, yesterday, recently, <last|this|in|on|at|since> <word>, at age <word>, <word> <maybe word> ago,
    <number> <word> ago]
  grade: [stage, stg, grade, 0, 1, 2, 3, 4, 1a, 1b, 2a, 2b, 3a, 3b, 4a, 4b, i, ii, iii, iv, ia, ib, iia, iib,
    iiia, iiib, ivb, stage1, stage2, stage3, stage4, 4th, 3rd, one, two, three, four, fourth, early, late, end,
    last, advanced, locally, metastatic, metastasized, terminal, inoperable, operable, incurable, unresectable,
    resectable, borderline, aggressive, rare, recurrent, malignant, invasive, primary, small, large, cell, non,
    squamous, ductal, neuroendocrine, acinar, islet, exocrine, extensive, limited, form of, type of,
    newly diagnosed, fucking, damn]
  named: [<disease>, <cancer|tumor|tumour> <in|on|of> <the head of|the tail of|> my <left|right|> <word>]
  illness: [<a|an|the|> <maybe and_another> <some grade> <named>]
  and_another: [<diabetes|pancreatitis|copd|emphysema|liver|lung|colon|breast|stomach|bone|brain|prostate>
    <cancer|> <and|then|and now|and then>]
  aged: [<word> <years old|year old|yrs old|yr old|yo|y o> <maybe word>, <word> <f|m|male|female|man|woman>]
  i_am: [i am, im, i m, iam]
  i_was: [<i|ive|iv|im|i ve|i m> <some auxiliary>]
  auxiliary: [<adverb>, was, am, have, had, been, got, gotten, being]
  diagnosed_with: [diagnosed <maybe when> <with|as having|as|of|to have|for|>]

  # What leads up to the illness when the speaker claims it...
  i_have:
    - <i|ive|iv|i ve> <some adverb> <do|have|> <maybe adverb>
      <have|got|had|has|developed|contracted|get> <got|>
    - <ive|iv>
    - <i_was> <suffer|suffering|dying|die|living|dealing|coping|struggling|sick|ill> <from|of|with>
    - <i_was> <battling|fighting|beat|beating|survived|surviving>
    - <i_am> <a|an|> <word> <years old|year old|yr old|yo|> and <maybe adverb> have
  # ...and when the speaker reports a diagnosis.
  i_was_diagnosed:
    - <i_was> <diagnosed_with>
    - <i_am> <a|an|> <word> <years old|year old|yr old|yo|> <man|woman|male|female|>
      <and|who|> <some auxiliary> <diagnosed_with>
    - diagnosed me <with|as having>
    - <i_was> <received|given|> <a|the|my> diagnosis of
    - my <recent|new|> diagnosis <of|is|was>
    - <i_was> tested positive for

  supposing: [if, whether, unless, in case, incase, suppose, supposing, imagine, pretend, pretending, dream,
    dreamt, dreamed, dreaming, nightmare, lied, lying, fake, faking, wish, before]
  doubting: [think, thinking, thought, thinks, believe, suspect, suspected, suspecting, guess, reckon, feel,
    like, as though, sure, certain, convinced, positive, worry, worried, worrying, afraid, scared, fear,
    fearing, terrified, frightened, paranoid, anxious, anxiety, concerned, nervous, panicking, freaking out,
    hope, hoping, pray, doubt, wonder, wondering, maybe, perhaps, possible, possibly, possibility, probably,
    probability, likely, unlikely, likelihood, chance, odds, risk, sign, symptom, mean, indicate, suggest,
    assume, could, can, might, may, will, would, should, shall, wont, dont, could it be, could be]

# What may stand inside a disease's name, as in "cancer in the head of the pancreas".
disease_links: [of, in, on, the, at, head, tail, body, left, right, both, upper, lower, lobe, <grade>,
  duct, and liver, gland]

# A query about any of these has no symptom or risk factor.
off_topic:
  - match: <animal>
    unless: [<hot|corn|chili> dog, <cat|pet> <scan|scans|ct|scratch>, <animal> <bite|bit|allergy|fur|dander>,
      <walk|walking|walked|lifting|petting> <the|my|a|> <animal>, allergic to, bitten by, riding,
      <goat|sheep> <milk|cheese>, cat <cow|pose>, downward dog, <like|as> <a|> <animal>, sick as]
  - <lyrics|song|soundtrack|album|mp3|chords|karaoke|remix|ringtone|tour dates|concert|setlist|the band>
  - <movie|dvd|imdb|netflix|tv show|tv series|sitcom|full episode|cast of|the film|anime|manga|novel|poem>
  - <meme|emoji|gif|joke|prank|costume|clipart|clip art|cartoon|t shirt|wallpaper|crossword|idiom|graffiti>
  - <minecraft|fortnite|skyrim|pokemon|sims|warcraft|xbox|ps3|ps4|playstation|video game|walkthrough|cheat code>

# First-person statements of diagnosis. The first that fits is the one reported.
statements:
  i was diagnosed:
    - <i_was_diagnosed> <illness>
    - <i_was> <received|given|> <illness> diagnosis
  i was told:
    - <told|informed|tell> <me|> <maybe when> <that|> <i have|i had|ive got|i have got|i got> <illness>
    - <i_was> <told|informed> <that|> <its|it is|it was> <illness>
    - match:
        - <clinician> <some auxiliary> <has|> <said|say|says|told me|tells me|confirmed> <that|>
          <its|it is|it was> <illness>
        - my <clinician> <some auxiliary> <has|> <found|confirmed|discovered|diagnosed> <illness>
        - <clinician> <has|have|> <gave|given|give> me <word> <week|month|year> <to live|>
          <with|> <illness>
      unless: <somebody>
  my test showed:
    - match:
        - my <some test> <some auxiliary> <has|is|> <came back|come back|>
          <show|showed|confirm|confirmed|revealed|found|say|says|said|positive for|as|with> <illness>
      unless: [<will|would|can|could|should|does|did|if|whether> my]
  why me:
    - <why|how|where> <did|do|have|would> i <get|got|have|develop|end up with> <illness>
    - why me <illness>
    - <named> why me
  i have:
    - <i_have> <illness>
    - how long <do|have|> i <have|got> <left|to live|> with <illness>
  i am a patient:
    - match:
        - <i_am> <a|an|> <aged> <with|who has> <illness>
        - <i_am> <a|an|> <word> with <some grade> <named>
        - <i_am> <maybe adverb> <illness> <patient|survivor|sufferer|fighter|warrior>
        - as <illness> <patient|survivor> <maybe word> <maybe word> i
      unless: [<i_am> <a|an|> <working|dealing|familiar|helping|obsessed|concerned|done|nurse|doctor> with,
        <patient|survivor> <advocate|navigator|caregiver|relative|daughter|son|wife|husband>]
  my treatment:
    - <i_was> <having|on|in|undergoing|starting|start|started|getting|doing|receiving|finished|>
      <a|my|> <maybe word> <treated|treatment|chemo|chemotherapy|radiation|radiotherapy|surgery|whipple|
      operation|remission|hospice|immunotherapy> <for|from|with> <illness>
    - my <treatment|chemo|chemotherapy|radiation|surgery|whipple|oncologist|prognosis> <for|with> <illness>
    - my <battle|fight> <with|against> <illness> <maybe word> i
  my disease:
    - my <some grade> <named> <end>
    - my <some grade> <named> <is|isnt|has|hasnt|was|had|came|come|comes|spread|spreading|metastasized|keeps|
      returned|return|back|be|been|get|getting|got|go|going|grow|growing|grew|shrink|shrinking|will|wont|cause|
      caused|causing|hurt|make|kill|affect|respond|responding|curable|treatable|operable|inoperable|terminal|
      hereditary|genetic|stage|diagnosis|treatment|chemo|surgery|prognosis|pain|tumor|recurrence|progressing|
      and|but|what|how|can|should|i|with|without|naturally|at|from|to|if|after|now|in remission>
    - match:
        - <found|discovered|removed|the|that|this|show|showed> <cancer|tumor|tumour> <in|on|of> my
      unless: [<if|could|can|would|is it|is there|do i|possible|maybe|might>, <somebody>]
  just diagnosed:
    - match:
        - <start> <help|so|hi|> <maybe aged> <some auxiliary> diagnosed <maybe when> <with|as having> <illness>
        - <start> <some auxiliary> just <some auxiliary> diagnosed <illness>
        - <start> <some auxiliary> <told|found out|learned> <that|> <its|it is|have> <illness>
        - <start> <illness> just diagnosed
        - <start> <some auxiliary> diagnosed <illness> <some word> <i|me|my>
        - <when|now that|since|after> <being|just|> diagnosed with <illness> <maybe word> <maybe word> i
      unless:
        - <named> <in|for|> <my|our|a|> <somebody>
        - <he|she|him|his|her|hes|shes|you|your|people|someone|celebrity|famous|who|patients|friend|their>
        - <statistics|stats|guideline|percent|percentage|average|per year|each year|gift|card|news|story>
        - <what to say|how to help|how to support|how to comfort>

# These overrule any statement.
not_statements:
  - <supposing> <that|> <i_have> <illness>
  - match: <supposing> <that|> <i_was_diagnosed> <illness>
    unless: before i
  - <if|whether|in case> <some word> <named> <end>
  - match: <doubting> <some is it|that|is|are|now|about|of|to> <i_have> <illness>
    unless: [<cant|cannot|can not|hard to> believe, so scared i <maybe adverb> got]
  - match: <do|did|does|have|had|am> <i_have> <illness>
    unless: [<i|to> do i have, <why|how long> <do|did|have|am> i, <how|where> did i]
  - <how|when|would|will|can|could> <maybe word> <i|you|> <know|tell|find out|check|prove> <that|>
    <i_have> <illness>
  - <how|when|can|could> <do|can|would|will|> i get <illness>
  - <was|am|will|could|can|have> <i_was_diagnosed> <illness>
  - <google|webmd|internet|website|quiz|checker|psychic|chatgpt> <say|says|said|told me|tells me> <that|> i
  - <somebody> <some adverb> <say|says|said|told me|tells me|told us|wrote|texted> <that|> <i|ive|im>
  - <announces|announced|reveals|admits|interview|quote|campaign|advert|speech|essay|lyrics|movie|novel>
  - <named> <risk|scare|fear|phobia|anxiety|paranoia|worry|concern|gene|genetics|mutation|history|question|
    screening|awareness|ribbon|tattoo|bracelet|shirt|fundraiser|charity|walk|run|project|paper|homework|marker|
    research|researcher|nurse|in my family|in the family|in family|on both sides|or>
  - match: <i_have> <illness> <symptom|sign|test|check|blood test|scan|like>
    unless: [<chemo|chemotherapy|stage|oncologist|diagnosed|what>]
  - <i_have> <illness> patient <maybe word> <who|that|at work|on my>
  - <living|dealing|coping> with <a|an> <some grade> <named> <patient|sufferer|survivor>
  - <benign|noncancerous|non cancerous|precancerous|pre cancerous> <some word> <named>
  - <named> <is|was|> <benign|ruled out|negative>
  - <misdiagnosed|misdiagnosis|false positive|but it was|but it wasnt|but i dont have it|turned out to be>
  - {near: [<cancer|tumor|tumour> <in|on|of> my, <disease>], within: anywhere}
