# English that holds for any disease. docs/ontology.md explains the notation.

# Wherever a phrase has the word on the left, the words on the right match too.
forms:
  ache: [aching, ached, achy, achey, acheing, ake, akes, aking]
  appetite: [apetite, appitite, apitite, appetight, apatite]
  cancer: [cancerous, canser, cancor, cancr, caner, cacer, cancar, cnacer, cancre, cance, cencer, cancee,
    cancwr, canceer, cansar]
  cat: [cats]
  color: [colour, colored, coloured, colours, coloring, colouring]
  cramp: [cramping, crampy]
  diagnosed: [dx, dxd, dxed, diag, diagd, diagnoised, diagnozed, dianosed, diagnost, daignosed, digonsed]
  diagnosis: [dx, diagnoses, diagnose]
  dog: [dogs]
  eat: [eating, eats]
  syndrome: [syndrom, sydrome, syndrone]
  eye: [eyes, eyeball, eyeballs]
  feel: [feeling, felt]
  have: [hav, hve, ahve, haev, hv, hae]
  hurt: [hurting, hurtin, herts]
  just: [jus, jsut, jst, juts]
  leg: [legs]
  arm: [arms]
  rib: [ribs, ribcage]
  look: [looking, looked]
  lose: [losing, lost, loosing, loose]
  pain: [painful, pian, painfull, pians]
  pet: [pets]
  sore: [soreness]
  swollen: [swelling, swell, swells, swelled, swoll, swole]
  turn: [turning, turned]
  weight: [wieght, weigth, wight, weght, weigt, wt]
  with: [w, wth, wit]

# One slip of typing in these still matches.
misspelt: [adenocarcinoma, appetite, carcinoma, chemotherapy, cigarette, cigarettes, diagnosed, diagnosis,
  discomfort, inoperable, metastatic, nicotine, oncologist, swollen, terminal, tobacco, unexplained,
  unintentional]

words:
  # Words for symptoms
  pain: [pain, ache, hurt, sore, cramp, spasm, discomfort, tender, tenderness, throbbing, agony, twinge,
    killing me, is killing, stabbing, aches and pains]
  degree: [very, really, so, too, quite, extremely, super, pretty, slightly, a bit, a little, kind of, kinda,
    almost, always, constantly, still, suddenly, often, sometimes, more, much, all, bit, unusually, abnormally,
    rather, somewhat, nearly, completely, totally, sort of, real, way, just, mostly, usually, extra, incredibly,
    terribly, little, lately, recently, also, even]
  # What may stand between a part of the body and what is wrong with it.
  link: [<degree>, is, are, was, were, has, have, had, having, been, be, being, get, gets, getting, got, gotten,
    keep, look, feel, seem, appear, stay, turn, go, goes, gone, going, went, become, became, becoming, start,
    started, starting, came out, comes out, coming out, my, the, a, an, your, his, her, in, on, of, at, to, and,
    or, that, thats, which, its, it, like, with, color, now, today, this morning, some, severe, mild, bad,
    wont stop]
  side: [upper, lower, low, mid, middle, left, right, side, sided, center, centre, top, bottom, part, area,
    region, whole, entire, both, around, across, under, below, above, near, behind, between, into, through,
    down, up, along, over, inside, radiating, radiates, spreading, shooting, muscle, deep, hand side, lumbar,
    thoracic, small of, base of, end of, pit of, wall, front]
  cannot: [cant, cannot, can not, couldnt, unable to, not able to, struggling to, hard to, difficult to,
    trouble, difficulty, problem, struggle to, hard time, wont, impossible to, inability to, can barely,
    can hardly, havent been able to]

  appetite_lost:
    - <no|poor|low|little|small|smaller|bad|zero|less|without|hardly any|barely any|not much> <of an|
      real|> appetite
    - {near: [appetite, [lose, loss, lack, lacking, decrease, decreased, decreasing, reduced, reduction,
        diminished, gone, poor, low, disappeared, vanished, dropped, drop, down, declining, decline, change,
        changed, nonexistent, shrinking, suppressed, went away]], between: [<link>, sudden]}
    - <dont|do not|doesnt|didnt|never|hardly|barely|not|havent> <maybe degree> <have|having|had|got>
      <an|any|much|much of an|a|my|> appetite
    - <increase|regain|stimulate|boost|improve|restore> <my|your|> appetite
    - appetite <stimulant|back|not coming back|is not|isnt|wont>
    - <not|never|no longer|rarely|dont|do not|arent|isnt|havent|hardly|barely|less> <some ever|really|feel|get|
      been|getting|being|even|very|as|that|so|too> hungry
    - <no|lack of|loss of|lost> <my|feeling of|> hunger
    - <dont|do not|not|never|doesnt|no longer|havent> <maybe degree> <feel like|want to|wanting to|wanna|
      fancy> eat
    - <dont|do not|never> want <any|> food
    - <no|lost|losing|loss of|lack of> <the|my|all|> <desire|interest|urge|will> <to|in|for> <eat|food>
    - <not interested in|uninterested in|aversion to|turned off by|force myself to|forcing myself to> <eat|food>
    - food <is|> <doesnt|does not|not|no longer|isnt|has no> <look|sound|seem|> <appeal|appealing|appetizing|
      interest>
    - <food aversion|food is unappealing|nothing sounds good to eat|inappetence>
    - <cannot> eat <end>
    - <cant seem to|cant bring myself to> eat
    - food <turns|puts> me off
    - <cannot> eat <anything|much|anymore|enough|a full meal|as much|lately>
    - <cannot> <finish|finishing|face> <a|my|> <meal|food|eat|plate>
    - <barely|hardly> eat
    - <not|dont|havent been> eat <much|anything|as much|enough>
    - eat <much|a lot|way|> less than <usual|normal|i used to|before>
    - <off my|off his|off her|gone off|went off|going off> food
    - early <satiety|fullness>
    - full <maybe degree> <quickly|fast|easily|quick|soon> <when|after|while|and|cause>
    - <feel|get|getting|stomach|im> full <maybe degree> <quickly|fast|easily|quick|soon>
    - full after <some only|just|a|few|two|2|one|3|eating|couple|of|very> <bite|little|small|mouthful>
  other_appetite: [risk appetite, appetite for <risk|destruction|change|reform|debt|war>, suppressant, investor,
    <sexual|sex> appetite, not hungry but, hungry for <success|love|power|more|change>, hungry <hippo|
    caterpillar|jack|howie|man>, diet pill, <how to|foods that|pills to|ways to> <decrease|reduce|lose|feel|
    not feel|not be|be|make you> <my|your|less|> <appetite|hungry|full>]

  weight_falling: [weight loss, weightloss, <loss|drop|decrease|fall> <of|in> <body|> weight,
    weight <some link> <drop|dropping|dropped|falling|down|coming off|lose|decreasing|plummeting>,
    <lost|losing|loosing|dropping|dropped|shedding> <some degree> <a lot of|alot of|lots of|a ton of|
    some|> weight, <lost|losing|loosing|dropped|dropping|down> <maybe word> <maybe word> <pound|lbs|lb|kg|kgs|
    kilo|stone>, <lost|dropped> <5lbs|10lbs|15lbs|20lbs|25lbs|30lbs|40lbs|5kg|10kg>,
    <getting|got|becoming> <maybe degree> <thin|thinner|skinny|skinnier>]
  weight_lost:
    - near:
        - <weight_falling>
        - [sudden, suddenly, unexplained, unexplainable, unintentional, unintentionally, unintended, unexpected,
           unexpectedly, involuntary, unwanted, unplanned, abnormal, unusual, mysterious, inexplicable, random,
           randomly, accidental, <without|not|wo|w o|with out|didnt|wasnt> <even|really|> <trying|try|dieting|
           diet|reason|meaning|effort|explanation|cause|changing|wanting|exercising|on purpose>,
           <no|any|unknown> <maybe word> <reason|cause|explanation>, <dont know|not sure|no idea> why,
           not on <a|> diet, out of nowhere, symptom, cancer, fatigue, tired, weak, weakness, pain, nausea,
           not hungry, appetite, cough, diarrhea, night sweats, worried, worry, concerning, alarming, elderly,
           <despite|but|while|still|even though|though|although> <i|im|i am|> <still|> eat <normal|normally|
           more|a lot|the same|well|plenty|lots|fine>, despite eating]
      within: 8
    - <am i|i keep|keep|keeps|cant stop> <maybe degree> <losing|loosing|dropping> <some degree> weight
    - <why have i|why did i> <lost|lose> <some degree> weight
    - <my|> weight <keep|is|just> <maybe degree> <dropping|falling|going down|plummeting>
    - weight <falling|dropping> off
    - <cause|reason> <of|for|> <rapid|extreme|drastic|severe|fast|quick|> weight loss <end>
    - <rapid|drastic|severe|excessive|significant|dramatic|extreme> weight loss <cause|reason|in|and>
    - <start> <rapid|drastic|severe|excessive|significant|dramatic> weight loss <end>
    - <start> <im|i am|> <losing|loosing|dropping> weight <rapidly|fast|quickly> <why|cause|reason|and>
    - <losing|loosing|lost> <too much weight|weight too fast|weight too quickly|weight rapidly>
    - <cannot> <keep|maintain> <my|> <weight on|on weight|weight up>
    - <cachexia|wasting away>
  slimming: [how to lose, how can i lose, not <losing|loosing>, <cannot> lose, pill, supplement, shake, plan,
    program, programme, surgery, tips, secret, workout, hypnosis, want to lose, tea, keto, recipe, challenge,
    before and after, best, tricks, ways to, success, motivation, celebrity]

  tobacco: [cigarette, cigar, cig, cigs, ciggies, tobacco, nicotine, nicorette, chantix, smoker,
    smoking, chainsmoking, <quit|stop|stopped|quitting|i|used to> smoke, i <have|> smoked, pack a day,
    pack years, smoked <for|since> <word> <year|yrs>]
  other_smoke: [charcoal, grill, bbq, barbecue, barbeque, brisket, rib, meat, pork, salmon, turkey, chicken,
    fish, sausage, jerky, jerkey, ham, bacon, cheese, venison, beef, recipe, wood, pellet, propane, offset,
    weber, masterbuilt, traeger, brinkmann, brinkman, <electric|gas|vertical|barrel|drum|bee|homemade|
    bradley> smoker, roast, <stove top|stovetop> smoker,
    smoker <box|cover|plan|part|review|trailer|for sale|temperature|temp|thermometer|chips>, <build|
    building> a smoker, engine, exhaust, mower, car <is|> smoking, <oven|motor|truck|brake|fireplace|stove|
    dryer|tire> <is|> smoking, cigar lake, smoking <tire|gun|hot|jacket|aces|loon|mirror|fetish|girl|babe>,
    <non|no|never> <smoking|smoker>, weed, pot, marijuana, cannabis, crack, meth, cigarette <lighter|boat|
    pants|case|card|holder|beetle>, cigar <box|city|boat|band>, tobacco <road|company|industry|farm|farming|
    farmer|plant|seed|barn|stock|settlement|market|mosaic|dock|quota|auction|seedling|buyout|caye|color|
    vanille>, tax, ban, law, ordinance, legislation, bureau, atf, firearm, lawsuit, advertising, ads, policy,
    regulation]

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
  clinician: [doctor, dr, drs, doc, docs, oncologist, onc, surgeon, specialist, consultant, gp, gi, physician,
    gastroenterologist, gastro, pulmonologist, radiologist, pathologist, hospital, clinic, er, they]
  test: [biopsy, scan, ct, cat scan, pet scan, mri, ultrasound, eus, ercp, endoscopy, pathology, path, report,
    result, test, xray, x ray, bronchoscopy, fna, imaging, labs]
  therapy: [treated, treatment, chemo, chemotherapy, radiation, radiotherapy, surgery, whipple, operation,
    remission, hospice, immunotherapy, palliative care, resection, infusion, clinical trial]
  adverb: [just, recently, newly, now, also, too, only, finally, already, officially, actually, currently,
    still, really, definitely, sadly, unfortunately, then, today, yesterday, first, apparently, literally,
    myself, terminally, seriously, indeed, later, eventually, formally, freshly]
  number: [<a|> <few|couple|couple of>, a, one, two, three, four, five, six, seven, eight, nine, ten]
  when: [today, yesterday, recently, tonight, monday, tuesday, wednesday, thursday, friday, the other day,
    <last|this|next|in|on|at|since> <word>, at age <word>, <word> <maybe word> ago, <number> <word> ago]
  grade: [stage, stg, grade, 0, 1, 2, 3, 4, 1a, 1b, 2a, 2b, 3a, 3b, 4a, 4b, i, ii, iii, iv, ia, ib, iia, iib,
    iiia, iiib, ivb, stage1, stage2, stage3, stage4, 4th, 3rd, 2nd, one, two, three, four, fourth, third, early,
    late, end, last, advanced, locally, localized, metastatic, metastasized, terminal, inoperable, operable,
    incurable, unresectable, resectable, borderline, aggressive, rare, recurrent, malignant, cancerous,
    invasive, primary, <non|> <small|large|squamous> cell, small, large, cell, squamous, stage <0..4>, mild,
    moderate, severe, chronic, acute, type <1..3>, <early|young|late|adult> onset, ductal, neuroendocrine,
    acinar, islet, exocrine, extensive, limited, form of, type of, kind of, case of, newly diagnosed,
    confirmed, very, bad, <word> cm, fucking, damn]
  named: [<disease>, <cancer|tumor|tumour|adenocarcinoma|carcinoma|malignancy|malignant mass|cancerous mass>
    <is|it is|its|> <in|on|of|at> <the head of|the tail of|the body of|> my <left|right|> <word>]
  illness: [<a|an|the|this|> <some grade> <named>]
  aged: [<18..99> <years old|year old|yrs old|yr old|yo|y o|years|> <f|m|male|female|man|woman|guy|lady|>]
  i_am: [i am, im, i m, iam]
  i_was: [<i|ive|iv been|iv just|im|i ve|i m|iam|iwas> <some auxiliary>]
  auxiliary: [<adverb>, was, am, have, had, been, got, gotten, being, ben, wuz]
  diagnosed_with: [diagnosed <maybe when> <maybe when> <with|as having|as|of|to have|for|>]
  me: [i, im, ive, me, my, myself]

  # What leads up to the illness when the speaker claims it...
  i_have:
    - <i|ive|i ve> <some adverb> <do|have|> <maybe adverb> <have|got|had|has|developed|contracted|gots> <got|>
    - <ive|ihave|iv got>
    - <i_was> <suffer|suffering|dying|die|live|living|dealing|coping|struggling|sick|ill|ended up> <from|of|
      with>
    - <i_was> <having|battling|fighting|facing|beat|beating|survived|surviving|found to have|confirmed to have|
      confirmed with|recovering from>
    - <i_am> <a|an|only|> <aged> and <maybe adverb> <have|got|have got>
  # ...and when the speaker reports a diagnosis.
  i_was_diagnosed:
    - <i_was> <diagnosed_with>
    - <i_am> <a|an|only|> <aged> <and|who|> <some auxiliary> <diagnosed_with>
    - diagnosed me <maybe when> <with|as having|>
    - <i_was> <received|recieved|given|> <a|the|my|> <new|official|confirmed|> diagnosis <maybe when> <of|its|
      it is|>
    - my <recent|new|official|> diagnosis <of|is|was|with|>
    - <i_was> tested positive for
  growth: [mass, lump, cyst, lesion, spot, nodule, growth, shadow, biopsy]
  verdict: [is, was, show, showed, came back <as|positive for|>, turned out to be, tested positive for]
  it_is: [<that|> <its|it is|it was|it s|is> <maybe adverb>]

  supposing: [if, whether, unless, in case, incase, suppose, supposing, imagine, pretend, pretending, dream,
    dreamt, dreamed, dreaming, nightmare, lied, lie, fake, faking, faked, hypothetically, what happens when]
  doubting: [think, thinking, thought, believe, suspect, suspected, suspecting, suspicion, guess, reckon, feel,
    like, as though, sure, certain, convinced, convincing myself, swear, bet, <im|i am> positive, worry,
    worried, worrying, afraid, scared, fear, fearing, terrified, petrified, frightened, paranoid, anxious,
    anxiety, concerned, concern, nervous, panicking, panic, freaking out, obsessing, hope, hoping, pray,
    doubt, wonder, wondering, maybe, perhaps, possible, possibly, possibility, probably, probability, likely,
    unlikely, likelihood, chance, odds, risk, sign, symptom, mean, indicate, indication, suggest, assume,
    could, can, might, may, will, would, should, shall, wont, dont, could it be, could be, can it be, no way,
    is it true, unsure]
  # What may stand between a doubt and the thing doubted.
  doubt_link: [is it, that, is, are, now, about, of, to, sick, to death, ill, they, will, theyll, going to,
    be told, find out, finding out, tell me, say, it, this, really, lately, sometimes, <the|my> doctor]
  # A rule that reads between the lines holds only in a query with none of these.
  hedge: [<somebody>, <supposing>, no, not, never, negative, isnt, wasnt, didnt, dont, doesnt, havent, without,
    <rule|ruled|ruling> out, clear, normal, think, thought, suspect, suspected, suspicious, maybe, might, may,
    could, possible, possibly, probably, likely, risk, odds, worried, worry, afraid, fear, sign, symptom,
    prevent, prevention, avoid, screening, screened, tested, checked, family, history, hereditary, missed,
    mistaken, or, vs, is it, is this, mean, cause, lead to, turn into, link, related, patients, famous, who,
    you, your, their, study, research, statistics, stats, guideline, percent, percentage, average, news,
    story, blog, walk, run, fundraiser, fundraising, charity, donate, donation, course, case report,
    case series, awareness, class, essay, paper, project]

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
  - {match: band <end>, unless: <lap|gastric|it|resistance|belly|support|tight|a> band}
  - <movie|dvd|imdb|netflix|tv show|tv series|sitcom|full episode|cast of|the film|anime|manga|novel|poem>
  - <meme|emoji|gif|joke|prank|costume|clipart|clip art|cartoon|t shirt|wallpaper|crossword|idiom|graffiti>
  - <minecraft|fortnite|skyrim|pokemon|sims|warcraft|xbox|ps3|ps4|playstation|video game|walkthrough|cheat code>

# First-person statements of diagnosis. The first that fits is the one reported.
statements:
  i was diagnosed:
    - <i_was_diagnosed> <illness>
    - <i_was> <received|recieved|given|handed|> <illness> diagnosis
    - <gave|given> me <illness> diagnosis
    - match:
        - <named> <some word> <i_was> diagnosed
        - <named> <some word> my diagnosis
        - <i_was> diagnosed <word> <some word> <maybe word> <ago|age|old|year|month|week|biopsy|
          scan> with <illness>
        - diagnosed with <illness> myself
      unless: [<hedge>, <diagnosed with|diagnosis of> <word> <word> <some word> <named>, <can|will|how|when|
        was|am> i <be|get|> diagnosed, <named> <some word> <some word> <diagnosed with|diagnosis of> <word>]
    - match:
        - <i|im|ive> <some word> <some word> <and|but|then|now> <some auxiliary> <diagnosed_with> <illness>
        - <i_was_diagnosed> <some word> <and|then|plus> <maybe adverb> <illness> <end>
      unless: [<somebody>, <supposing>, risk, link, who, <me> <some word> <read|heard|saw>]
  i was told:
    - <told|informed|tell> <me|> <maybe when> <that|> <i have|i had|ive got|i have got|i got> <illness>
    - <i_was> <told|informed> <maybe when> <it_is> <illness>
    - match:
        - <clinician> <some auxiliary> <has|> <said|say|says|told me|tells me|confirmed|called and said>
          <maybe when> <it_is> <illness>
        - <clinician> <some auxiliary> <has|> <found|confirmed|discovered|diagnosed|told me> <illness>
          <maybe word> <maybe word> <maybe word> <maybe word> <me>
        - my <clinician> <some auxiliary> <has|> <found|confirmed|confirms|discovered|diagnosed|said|says>
          <illness> <end>
        - <clinician> <some auxiliary> <has|> <found|confirmed|discovered> <illness> <what|now|today|yesterday>
        - <start> <the|> <doctor|dr|oncologist|they> <some auxiliary> <found|confirmed> <illness> <end>
        - <clinician> <has|have|> <gave|given|give> me <word> <week|month|year> <to live|> <with|> <illness>
        - <i_was> given <word> <week|month|year> <to live|> <with|> <illness>
      unless: <somebody>
    - match:
        - <i_have> <maybe word> <word> <week|month|year> <left|> to live
        - <clinician> <some word> <and|says|said> <its|it is> <illness>
        - <got|received|had> <the|some|my> <bad|> <call|diagnosis> <maybe when> <illness>
      unless: <hedge>
  my test showed:
    - match:
        - my <some test> <some auxiliary> <has|is|are|> <came back|come back|back|in|>
          <show|showed|showing|confirm|confirmed|confirming|revealed|found|say|says|said|positive for|positive|
          as|with|came back|come back> <illness>
      unless: [<will|would|can|could|should|does|did|if|whether> my]
    - match:
        - <test> <some auxiliary> <came back|come back|are back|is back> <as|positive for|positive|showing|
          with|and|> <maybe it_is> <illness>
        - <test> <some auxiliary> <showed|confirmed|revealed|was positive for> <maybe it_is> <illness>
        - <test> <show|confirm|say|says|positive for> <illness> <some word> <me>
        - <test> <show|confirm|say|says|positive for> <illness> <what now|now what|what next>
        - <result|biopsy|news|diagnosis|call|found out|turns out|official|confirmed> <back|are in|is in|>
          <maybe when> <and|> <that|> <its|it is> <maybe adverb> <illness>
        # The organ and the verdict, some words apart.
        - my <word> <growth> <verdict> <a|> <some grade> <cancer|malignant|adenocarcinoma|carcinoma>
        - <growth> <in|on|of> my <word> <verdict> <a|> <some grade> <cancer|malignant|adenocarcinoma|carcinoma>
      unless: [<hedge>, <can|will|would|does|do|did> <a|an|the|> <some test> <show|confirm|say>, <named> in <a|
        an>]
  why me:
    - <why|how|where> <did|have> i <get|got|gotten|have|develop|end up with> <illness>
    - why do i <have|have to have> <illness>
    - <why|what> <did|would|> <god|> <give|gave> me <illness>
    - why me <illness>
    - <named> why me
  i have:
    - <i_have> <illness>
    - how long <do|have|> i <have|got> <left|to live|left to live|> with <illness>
    - match:
        - <i_have> <some word> <and|plus|as well as> <maybe adverb> <have|> <illness> <end>
        - <i_have> <diabetes|pancreatitis|copd|emphysema|liver|lung|colon|breast|stomach|bone|brain|prostate>
          <cancer|> and <maybe adverb> <illness>
        - <i_am> <some word> <some word> and <maybe adverb> have <illness>
        - <named> <some grade> <and|> <i_have> it
      unless: [<hedge>, question, about]
  i am a patient:
    - match:
        - <i_am> <a|an|only|> <aged> <with|who has|living with|battling|fighting> <illness>
        - <i_am> <a|an|> <word> with <some grade> <named>
        - <i_am> <a|an> <maybe word> <mom|mum|mother|dad|father|parent> of <word> with <illness>
        - <i_am> <maybe adverb> <a|an|> <maybe word> <year|yr|month|> <illness> <patient|survivor|sufferer|
          fighter|warrior|victim>
        - <i_am> a <patient|survivor|sufferer> <with|of> <illness>
        - <i_am> <at|in|> stage <some grade> <with|of|> <named>
        - as <illness> <patient|survivor> <maybe word> <maybe word> i
      unless: [<i_am> <a|an|> <working|dealing|familiar|helping|obsessed|concerned|done|nurse|doctor> with,
        <i_am> <not|no|with|treating|nursing|helping|visiting|dating|seeing|interviewing>,
        <patient|survivor> <advocate|navigator|caregiver|relative|daughter|son|wife|husband>]
  my treatment:
    - <i_was> <having|on|in|undergoing|starting|start|started|getting|doing|receiving|finished|going through|>
      <a|my|> <maybe word> <therapy> <for|from|with> <illness>
    - my <maybe word> <therapy> <for|with> <illness>
    - my <battle|fight> <with|against> <illness> <maybe word> i
    - match:
        - <i_was> <having|on|in|undergoing|underwent|starting|start|started|begin|getting|receiving|finished|
          completed|scheduled for|going through> <some word> <therapy> <some word> <for|with> <illness>
        - <i_was> taking <word> <maybe word> for <illness>
        - <i_was> on <word> for <illness>
        - <i_was> <having|on|undergoing|starting|start|started|getting|finished> <chemo|chemotherapy|radiation>
        - my <maybe word> <round|cycle|session|week|day> of <chemo|chemotherapy|radiation>
        - my <first|second|next|last|own|> <oncologist|chemo|chemotherapy|whipple|prognosis|treatment option|
          life expectancy|survival>
        - my <cancer|tumor|tumour|adenocarcinoma> <is|was|has|started|began|spread>
      unless: [<hedge>, <should|can|do|would|will> i <maybe word> <maybe word> <therapy>, <for|against> my,
        <breast|colon|prostate|skin|ovarian>]
  my disease:
    - my <some grade> <named> <end>
    - my <some grade> <named> <is|isnt|has|hasnt|was|had|came|come|comes|spread|spreading|metastasized|keeps|
      returned|return|back|be|been|get|getting|got|go|going|grow|growing|grew|shrink|shrinking|shrank|shrunk|
      will|wont|cause|caused|causing|hurt|make|making|kill|killing|affect|respond|responding|curable|treatable|
      operable|inoperable|terminal|hereditary|genetic|stage|diagnosis|treatment|chemo|surgery|prognosis|pain|
      tumor|recurrence|recurred|recur|progressing|progress|progressed|option|survival|doctor|oncologist|mean|
      qualify|covered|worse|worsening|advanced|aggressive|doesnt|does|did|didnt|cant|not|no longer|still|just|
      so|too|ever|and|but|what|how|why|where|when|can|should|i|im|with|without|naturally|at|from|to|if|after|
      before|now|in remission|myself|using|while|because|since|last|this|today>
    - match:
        - <found|discovered|removed|the|that|this|show|showed> <a|> <some grade> <cancer|tumor|tumour|
          adenocarcinoma|malignant mass|cancerous mass> <in|on|of> <the head of|the tail of|> my
      unless: [<if|could|can|would|is it|is there|is this|is that|do i|possible|maybe|might|no|not|never>,
        <somebody>]
  just diagnosed:
    - match:
        - <start> <help|so|hi|well|ok|me|> <maybe aged> <and|> <some auxiliary> diagnosed <maybe when>
          <with|as having> <illness>
        - <start> <some auxiliary> <just|newly|recently|got|been> <some auxiliary> diagnosed <illness>
        - <start> <some auxiliary> <told|found out|learned|learnt> <maybe when> <that|> <its|it is|have>
          <illness>
        - <start> <some auxiliary> <got|received|recieved|given> <illness> diagnosis
        - <start> <some auxiliary> <got|received|recieved|given> <a|the|> diagnosis <of|> <illness>
        - <start> <some auxiliary> <have|got> <illness> <some word> <me>
        - <start> <some auxiliary> <have|got> <illness> <what|now|and|how>
        - <named> <some grade> <just|recently> <got|been|> diagnosed
        - <named> <some grade> newly diagnosed <some word> <me>
        - <named> <some grade> <diagnosed|diagnosis> <today|yesterday|last week|this week|this morning|
          last month>
        - <start> <some auxiliary> diagnosed <when> <illness>
        - <start> <some auxiliary> diagnosed <illness> <maybe word> <maybe word> <i|me|my|today|yesterday|ago|
          last|now>
        - <when|now that|since|after> <being|just|> diagnosed with <illness> <maybe word> <maybe word> i
        - <just|recently> <got|been|> diagnosed with <illness> <some word> <i|me>
        - <what to do|what now|like me|help|advice|scared|devastated|what to expect|next steps> just <got|been|>
          diagnosed with <illness>
      unless:
        - <named> <in|for|> <my|our|a|> <best|older|younger|little|> <somebody> <end>
        - <named> <in|for> <my|our|a|> <somebody>
        - <somebody> <some word> <diagnosed|diagnosis>
        - who <some auxiliary> diagnosed
        - <he|she|him|his|her|hes|shes|you|your|people|someone|celebrity|famous|patients|friend|their>
        - <statistics|stats|guideline|percent|percentage|average|per year|each year|gift|card|news|story|study>
        - <what to say|how to help|how to support|how to comfort|cases|cohort|incidence|phase|nccn|vs|versus>
        - <have|got> <illness> <maybe word> <rate|death|treatment|drug|survival|symptom|sign>

# These overrule any statement.
not_statements:
  - wish <that|> <i_have> <illness>
  - match: <supposing> <some word> <some word> <named>
    unless: <but|because|turns out|found out> <maybe word> <i_have> <illness>
  - <start> <stage|type|phase|grade> i <diagnosed|with|on|in|treatment|therapy|surgery|chemo|chemotherapy|
    radiation>
  - <stage|type|phase|grade> i <maybe word> <therapy> for
  - before <i_have> <illness>
  - match: <doubting> <some doubt_link> <i_have> <illness>
    unless: [<cant|cannot|can not|hard to> believe, so scared i <maybe adverb> got, for sure,
      <what|how long> <does|do> <some word> mean]
  - <doubting> <some doubt_link> <i_am> <being|going to be|getting|> diagnosed
  - match: <do|did|does|have|had|am|dont|is> <i_have> <illness>
    unless: [<i|to> do i have, <why|how long> <do|did|have|am> i, <how|where> did i, <truth|thing|news|it> is i]
  - <how|when|would|will|can|could> <maybe word> <i|you|they|doctor> <know|tell|find out|check|prove|confirm|
    show> <that|> <i_have> <illness>
  - <how to|to> <know|tell|prove|check|see> <that|> <i_have> <illness>
  - <do|can|would|should|could|to> i diagnosed
  - <growth> <in|on> my <disease> <end>
  - <will|would|can|could|does|what|which> <a|an|my|the|> <maybe word> <test> <show|tell me|confirm|prove>
    <that|> i
  - <was|am|will|could|can|have> <i_was> <diagnosed_with> <illness>
  - <not|never|didnt|doesnt|hasnt|havent|wasnt|nobody|no one> <been|ever|> <say|said|told|told me|tell me|show|
    confirm|confirmed|true|find out> <that|> <i_have> <illness>
  - match: <say|says|said|told me|tells me|told us|wrote|texted|tweets|saying> <that|> <i_have> <illness>
    unless: [<clinician>, <test>, <start> <just|> <told me|said>, <how to|how do i|how can i> say]
  - <google|webmd|internet|website|quiz|checker|psychic|chatgpt|online test> <say|says|said|told me|tells me>
  - <announces|announced|reveals|admits|interview|quote|campaign|advert|speech|essay|lyrics|movie|novel|
    reddit ama>
  - match: <named> <risk|scare|fear|phobia|anxiety|paranoia|worry|concern|gene|genetics|mutation|history|
      question|screening|awareness|ribbon|tattoo|bracelet|shirt|fundraiser|charity|walk|run|project|paper|
      homework|marker|research|researcher|nurse|presentation|exam|in my family|in the family|in family|
      in my genes|running in|runs in|on both sides|or|on my mind>
    unless: [risk of <surgery|chemo|whipple>, question <to ask|for>, <i_was_diagnosed> <illness>]
  - <named> <i think|i guess|i bet|maybe|probably|right|dont i|yes or no|quiz> <end>
  - match: <i_have> <illness> <symptom|sign|test|check|blood test|scan|like symptom|like pain|type>
    unless: [<chemo|chemotherapy|stage|oncologist|diagnosed|what>]
  - <i_have> <illness> patient <maybe word> <who|that|at work|on my>
  - <i_have> <illness> patients
  - <named> <in|that killed|which killed> <my|our> <somebody>
  - <battling|fighting> <named> <with|through> <research|science|donation>
  - <live|living|dealing|coping> with <a|an> <some grade> <named> <patient|sufferer|survivor>
  - <benign|noncancerous|non cancerous|precancerous|pre cancerous> <some word> <named>
  - <named> <is|was|> <benign|ruled out|negative>
  - <misdiagnosed|misdiagnosis|false positive|but it was|but it wasnt|but i dont have it|but i didnt>
  - <named> <some word> <turned out|turns out> <to be|it was|it wasnt|not>
  - <somebody> <some auxiliary> <has|> <diagnosed with|died of|died from|has> <illness> <some word> <do|will|
    can|could> i <have|get>
  - {near: [<cancer|tumor|tumour> <in|on|of> my, <disease>], within: anywhere}
