# English that holds for any disease. docs/ontology.md explains the notation.

# Wherever a phrase has the word on the left, the words on the right match too.
forms:
  ache: [aching, ached, achy, achey, acheing, ake, akes, aking]
  appetite: [apetite, appitite, apitite, appetight, apatite, appatite, apetit, appetit, apettite, appettite,
    appetitie, apitight]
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
misspelt: [adenocarcinoma, appetite, appitite, appatite, apetite, carcinoma, chemotherapy, cigarette,
  cigarettes, diagnosed, diagnosis, discomfort, inoperable, metastatic, nicotine, oncologist, swollen, terminal,
  tobacco, unexplained, unintentional]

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
    can hardly, havent been able to, could not, could barely, could hardly, wasnt able to,
    not being able to, not been able to, struggled to, can no longer]

  appetite_lost:
    - <no|poor|low|little|small|smaller|bad|zero|less|without|hardly any|barely any|not much> <of an|
      real|> appetite
    - {near: [appetite, [lose, loss, lack, lacking, decrease, decreased, decreasing, reduced, reduction,
        diminished, gone, poor, low, disappeared, vanished, dropped, drop, down, declining, decline, change,
        changed, nonexistent, shrinking, suppressed, went away, lower, lowered, lessened, less,
        suppression, supression, supressed, declined, diminishing, diminish, reduce, absent, absence, weak,
        non existent, nil, zero, limited, depressed, waning, faded, lacked, lost all, loss of all]],
       between: [<link>, sudden, slight, significant, significantly, greatly, complete, total, pretty much]}
    - <dont|do not|doesnt|didnt|never|hardly|barely|not|havent> <maybe degree> <have|having|had|got>
      <an|any|much|much of an|a|my|> appetite
    - <increase|regain|stimulate|boost|improve|restore> <my|your|> appetite
    - appetite <stimulant|back|not coming back|is not|isnt|wont>
    - <not|never|no longer|rarely|dont|do not|arent|isnt|havent|hardly|barely|less> <some ever|really|feel|get|
      been|getting|being|even|very|as|that|so|too> hungry
    - <no|lack of|loss of|lost> <my|feeling of|> hunger
    - <dont|do not|not|never|doesnt|didnt|did not|no longer|havent> <maybe degree> <feel like|want to|wanting to|
      wanna|fancy> eat
    - <dont|do not|didnt|never> want <any|> food
    - <no|lost|losing|loss of|lack of> <the|my|all|> <desire|interest|urge|will> <to|in|for> <eat|food>
    - <not interested in|uninterested in|aversion to|turned off by|force myself to|forcing myself to> <eat|food>
    - food <is|> <doesnt|does not|not|no longer|isnt|has no> <look|sound|seem|> <appeal|appealing|appetizing|
      interest>
    - <food aversion|food is unappealing|nothing sounds good to eat|inappetence>
    - <cannot> <even|> eat <end>
    - <cant seem to|cant bring myself to> eat
    - food <turns|puts> me off
    - <cannot> eat <anything|much|anymore|enough|a full meal|as much|lately>
    - <cannot> <finish|finishing|face> <a|my|> <meal|food|eat|plate>
    - <barely|hardly> eat
    - <not|dont|havent been> eat <much|anything|as much|enough>
    - eat <much|a lot|way|> less than <usual|normal|i used to|before>
    - <off my|off his|off her|gone off|went off|going off> food
    - <cannot> <even|really|> eat <for|until|all day|at all|since|because|and|or|a thing|properly|no|
      without feeling>
    - <cannot> <sleep or|drink or|stomach|stand|look at|even look at|think about|even think about|care about>
      <eat|food>
    - <cannot> get <any|> food down
    - <didnt|havent|hardly|barely|not> <eat|ate|eaten> <for|in> <maybe word> <day|days|week>
    - <hardly|barely> <ate|eaten>
    - <ate|eat> <very little|next to nothing|almost nothing|like a bird>
    - <no|lost|lose|loss of|lack of|little|less|zero|decreased|reduced> <the|my|all|any|> <desire|interest|urge|
      need|taste|craving|enthusiasm> <to|in|for> <eat|food>
    - <indifference|indifferent|disinterest|disinterested|aversion|averse|repulsed|disgusted|revolted> <to|in|by|
      with|toward|towards> <eat|food>
    - <dont|didnt|do not|not|no longer|stopped> <care|caring> <about|for> <eat|food>
    - <thought|sight|idea|smell> of <food|eat> <maybe word> <make|made|making|turn|repulses|disgusts|is|was> <me|
      my>
    - food <some link> <unappealing|unappetizing|unappetising|repulsive|disgusts me|repulses me>
    - <force|forced|forcing|make|making|remind> myself <to|> eat
    - <force|forced|forcing> <down|> food
    - <killed|kills|killing|suppressed|suppresses|curbed|ruined|took away|takes away|lowered|lessened|destroyed>
      <my|> appetite
    - <not|wasnt|werent|didnt|never> <some feel|get|very|as|that|at all|really> hungry
    - {near: [hunger, [decrease, decreased, reduced, reduction, diminished, suppressed, lack, loss, gone, absence,
        disappeared]], between: [is, was, has, in, of, my, feeling, sense]}
    - <lack of|difficulty with|trouble with|decrease in|decreased|reduced> <eat|food intake> <end>
    - <start> <not|stopped|quit|wasnt|didnt|wouldnt|dont> eat <at all|> <end>
    - <start> <not|stopped> eating <and|or>
    - <no food|nothing> <even|> <sound|sounded|seem|seemed|look> <appealing|appetizing|appetising|desirable|
      tempting>
    - no food <even|> <sound|sounded|seem|seemed|look|appeal|appealed|interest>
    - food <some link> <didnt|did not|wasnt|was not|doesnt|does not|isnt|not|no longer> <even|> <look|sound|seem|>
      <appeal|appealed|appealing|appetizing|appetising|interest|interesting|desirable|enjoyable|tempting>
    - food <doesnt|didnt|does not|did not|no longer> <look|sound|sounded> good
    - food <has|had|holds|held|lost> <no|its|all> <appeal|interest>
    - <dont|didnt|do not|did not|no longer|cant> <enjoy|crave|desire> <food|eat> <anymore|any more>
    - <eat|food> <is|was|became|has become|feel like> a <chore|struggle>
    - <start> <eat|ate> <much|a lot|way|> less <end>
    - appetite <some link> <did not|didnt|hasnt|has not|never|wasnt|not> <return|returned|come back|there|good|
      great|the same|as big|what it>
    - <did not|have not|has not> <have|had> <an|any|much|much of an> appetite
    - <no|poor|little|zero|not much|less> <word> <or|and> appetite
    - <loss|lack|decrease> <of|in> <word> <maybe word> <or|and> appetite
    - <start> anorexia <end>
    - early <satiety|fullness>
    - full <maybe degree> <quickly|fast|easily|quick|soon> <when|after|while|and|cause>
    - <feel|get|getting|stomach|im> full <maybe degree> <quickly|fast|easily|quick|soon>
    - full after <some only|just|a|few|two|2|one|3|eating|couple|of|very> <bite|little|small|mouthful>
  other_appetite: [risk appetite, appetite for <risk|destruction|change|reform|debt|war>, suppressant, investor,
    <sexual|sex> appetite, not hungry but, hungry for <success|love|power|more|change>, hungry <hippo|
    caterpillar|jack|howie|man>, diet pill, <how to|foods that|pills to|ways to> <decrease|reduce|lose|feel|
    not feel|not be|be|make you> <my|your|less|> <appetite|hungry|full>]

  weight_amount:
    - <amount> <to|or|> <maybe amount> <pound|lbs|lb|kg|kgs|kilo|kilogram|stone>
    - <joined_weight>
  joined_weight: [<2..150lbs>, <2..150lb>, <2..150pounds>, <1..70kg>, <1..70kgs>, <1..70kilos>, <1..9st>]
  weight_falling: [weight loss, weightloss, <loss|drop|decrease|fall> <of|in> <body|> weight,
    weight <some link> <drop|dropping|dropped|falling|down|coming off|lose|decreasing|plummeting>,
    <lost|losing|loosing|dropping|dropped|shedding> <some degree> <a lot of|alot of|lots of|a ton of|
    some|> weight, <lost|losing|loosing|dropped|dropping|down> <maybe word> <maybe word> <pound|lbs|lb|kg|kgs|
    kilo|stone>, <lost|losing|dropped|dropping|down> <maybe roughly> <weight_amount>,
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
    # What is left of "weight loss but no pain" once the denial is taken out.
    - <weight_falling> <but|with> <end>
    - <start> but <weight_falling>
    # A loss that has happened, with its size and its speed. Dieters ask how to "lose".
    - <lost|dropped|down|shed> <maybe roughly> <weight_amount> <of weight|> <in|within|over|during|this|last|
      since> <maybe roughly> <the|> <first|> <some amount> <day|days|week|wks|month|year|christmas>
    - <weight_amount> <weight|> <loss|lost> <in|within|over> <maybe roughly> <some amount> <day|days|week|month>
    - weight loss of <maybe roughly> <weight_amount>
    - <lost|dropped> <a lot of|alot of|lots of|a ton of|so much> weight <quickly|fast|recently|lately|in>
    - <start> <why|> <am i|im|i am|ive been|i have been> <losing|loosing> <so much|a lot of> weight
    - <clothes|pants|trousers|jeans> <are|> <suddenly|getting|all> <too big|looser|baggy|falling off>
  slimming: [how to lose, how can i lose, not <losing|loosing>, <cannot> lose, pill, supplement, shake, plan,
    program, programme, surgery, tips, secret, workout, hypnosis, want to lose, tea, keto, recipe, challenge,
    before and after, best, tricks, ways to, success, motivation, celebrity, how i lost, atkins, weight watchers,
    slimming world, nutrisystem, jenny craig, <this|my|new|carb|paleo> diet, by <dieting|fasting|walking|
    running>, poker, betting]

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
    <non|no> smoking, weed, pot, marijuana, cannabis, crack, meth, cigarette <lighter|boat|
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
  grade: [<extent>, <subtype>]
  extent: [stage, stg, grade, 0, 1, 2, 3, 4, 1a, 1b, 2a, 2b, 3a, 3b, 4a, 4b, i, ii, iii, iv, ia, ib, iia, iib,
    iiia, iiib, ivb, stage1, stage2, stage3, stage4, 4th, 3rd, 2nd, one, two, three, four, fourth, third, early,
    late, end, last, advanced, locally, localized, metastatic, metastasized, terminal, inoperable, operable,
    incurable, unresectable, resectable, borderline, aggressive, rare, recurrent, malignant, cancerous,
    invasive, primary, <non|> <small|large|squamous> cell, small, large, cell, squamous, stage <0..4>, mild,
    moderate, severe, chronic, acute, type <1..3>, <early|young|late|adult> onset, ductal, neuroendocrine,
    acinar, islet, exocrine, extensive, limited, form of, type of, kind of, case of, newly diagnosed,
    confirmed, very, bad, <word> cm, fucking, damn]
  stage_number: [<0..4>, i, ii, iii, iv, one, two, three, four, 1a, 1b, 1c, 2a, 2b, 2c, 3a, 3b, 3c, 4a, 4b, 4c,
    ia, ib, ic, iia, iib, iic, iiia, iiib, iiic, iva, ivb, ivc, 1a1, 1a2, 1a3, 1b1, 1b2, 1c1, 1c2, 1c3, 3a1,
    3a2, 3c1, 3c2, iiic1, iiic2, stage1a, stage1b, stage1c, stage2a, stage2b, stage2c, stage3a, stage3b,
    stage3c, stage4a, stage4b, 1st]
  subtype: [<stage|stg|grade|type> <stage_number> <a|b|c|>, <stage_number>, <high|low|intermediate> <grade|risk>,
    <poorly|well|moderately> <differentiated|controlled>, undifferentiated, <fast|slow> growing,
    <clear|germ|oat|basal|transitional|granulosa|giant|spindle|renal|signet ring|b|t|mantle|hairy|merkel> cell,
    nonsmall, non, serous, mucinous, epithelial, endometrioid, stromal, papillary, follicular, medullary,
    anaplastic, lobular, tubular, inflammatory, infiltrating, noninvasive, in situ, adenosquamous, sarcomatoid,
    bronchoalveolar, bronchioloalveolar, carcinoid, cystic, intraductal, endocrine, urothelial, nodular, diffuse,
    bilateral, multifocal, <left|right> <sided|>, secondary, widespread, myeloid, lymphocytic, lymphoblastic,
    <triple|her2|er|pr|hormone|hormone receptor|alk|egfr|kras|ros1|brca|brca1|brca2|hpv> <positive|negative|
    mutated|mutant>, egfr, alk, kras, brca, hereditary, familial, juvenile, gestational, <new|sudden> onset,
    insulin <dependent|resistant>, uncontrolled, brittle, autoimmune, idiopathic, progressive,
    relapsing remitting, refractory, type1, type2, t1, t2, t3, t4, full blown, untreatable, nonresectable,
    serious, extremely]
  staged: [<stage|grade> <stage_number>, <high|low> grade]
  named: [<disease>, <cancer|tumor|tumour|adenocarcinoma|carcinoma|malignancy|malignant mass|cancerous mass>
    <is|it is|its|> <in|on|of|at> <the head of|the tail of|the body of|> my <left|right|> <word>]
  illness: [<a|an|the|this|> <some grade> <maybe grade> <named>]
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
  # The same, or "i am" before a name such as "diabetic".
  i_claim: [<i_have>, <i_am> <maybe adverb>]
  # ...and when the speaker reports a diagnosis.
  i_was_diagnosed:
    - <i_was> <diagnosed_with>
    - <i_am> <a|an|only|> <aged> <and|who|> <some auxiliary> <diagnosed_with>
    - diagnosed me <maybe when> <with|as having|>
    - <i_was> <received|recieved|given|> <a|the|my|> <new|official|confirmed|> diagnosis <maybe when> <of|its|
      it is|>
    - my <recent|new|official|> diagnosis <of|is|was|with|>
    - <i_was> tested positive for
  after_name: [<end>, and, but, so, or, with, on, for, since, now, too, also, who, what, whats, which, how, why,
    when, where, can, could, should, will, do, does, is, are, am, i, im, my, help, need, needing, looking, taking,
    using, trying, have, having, in, at, after, because, please, not, <roughly>]
  growth: [mass, lump, cyst, lesion, spot, nodule, growth, shadow, biopsy]
  verdict: [is, was, show, showed, came back <as|positive for|>, turned out to be, tested positive for]
  it_is: [<that|> <its|it is|it was|it s|is> <maybe adverb>]

  # When the diagnosis was made
  month: [january, february, march, april, may, june, july, august, september, october, november, december, jan,
    feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, spring, summer, autumn, fall, winter, christmas,
    xmas, easter, thanksgiving]
  amount: [<0..120>, <number>, an, eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen,
    nineteen, twenty, thirty, forty, fifty, sixty, half, and a half, several, many, some, plus]
  roughly: [about, around, approx, approximately, roughly, almost, nearly, over, more than, just over, well over,
    at least, like, exactly, only, just, close to, the past, the last, going on]
  # A month or more.
  long_time:
    - <some amount> <year|yr|yrs|month|mo|mos|mth|mths|decade>
    - <5..200> <week|wk|wks>
    - <five|six|seven|eight|nine|ten|eleven|twelve|many> <week|wk|wks>
    - <30..999> <day|days>
    - <1..60yrs>
    - <1..60yr>
    - <1..60years>
    - <1..36months>
    - <1year|1month>
    - <a|> <very|> long <time|while|>
    - <ages|a while|awhile|some time|quite a while>
  young: [child, kid, teen, teenager, baby, toddler, infant, boy, girl, youngster, adolescent, student, young,
    younger, little, small]
  long_ago:
    - <maybe roughly> <long_time> <ago|back|earlier|prior|previously>
    - <early|late|earlier|in|> <maybe month> <of|> last <year|yr|month|decade>
    - last <month>
    - <earlier|early> <this|in the> year
    - as a <maybe young> <young>
    - when i was <a|> <maybe roughly> <young>
    - when i was <maybe roughly> <amount>
    - <when i was|> <in|during> <my|> <early|late|mid|> <childhood|youth|teens|twenties|thirties|forties|fifties|
      20s|30s|40s|50s|college|high school|school|past life>
    - in the <early|late|mid|> <past|60s|70s|80s|90s|1970s|1980s|1990s|2000s|seventies|eighties|nineties>
    - <in|since> <01|02|03|04|05|06|07|08|09|85|86|87|88|89|90|91|92|93|94|95|96|97|98|99>
    - <back then|way back|back in the day|at birth|at a young age>
  for_long:
    - <for|going on|over|almost|nearly> <maybe roughly> <long_time>
    - <since|from> <long_ago>
    - since <childhood|birth|college|high school|forever|i was|age|the age of|my teens|my twenties|my 20s|the 80s|
      the 90s>
    - <for|> <all|most of|half> <of|> my <adult|> life
    - <for|> my <whole|entire> life
  just_now: [<just|newly|recently|now> <been|got|was|being|> <diagnosed|found out|told|learned>,
    now <i|> have <illness>, <diagnosed|diagnosis> <today|yesterday|this week|last week>,
    <named> <today|yesterday|this week|last week>]
  # What may stand between the disease's name and its date.
  dating: [<grade>, mellitus, disease, diagnosis, diagnosed, first, originally, i, was, got, been, it, and was,
    which, that, found, discovered, treated, removed, surgery, now, already, myself, back, way back]
  date_part: [<month>, <1..31>, 01, 02, 03, 04, 05, 06, 07, 08, 09, 1st, 2nd, 3rd, <4..30th>, 21st, 22nd, 23rd,
    31st, early, late, mid, end, start, beginning, of, the, year, around, about]
  on_date: [<in|on|since|from|around|during|as of|back in|the> <some date_part>, <date_part> <some date_part>]
  survived_for: [<maybe roughly> <long_time>, <amount> time, long term, proud, childhood, lucky]
  may_be: [is, has, have, had, was, been, be, now, just, still, already, finally, ever, never, not, may, might,
    will, could, keeps, went, gone, seems to, going to, officially]
  survivor: [survivor, surviver, survior, suvivor, thriver, veteran]
  relapse: [recurrence, reoccurrence, reoccurence, recurrance, reoccurance, relapse]
  relapsed: [recur, recurs, recurred, recurring, reoccur, reoccurred, reoccured, reoccurring, relapse, relapsed,
    relapsing, return, returned, returning, reappeared, <come|comes|came|coming|grew|grown|growing> back]
  cured: [<in|into> <complete|full|partial|> remission, cured, cancer free, disease free, ned]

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
  ruling_out: [<rule|rules|ruled|ruling> <it|> out, exclude, excluded, excluding, <no|any|little> <evidence|proof|
    reason to believe>, unclear, uncertain, inconclusive, unconfirmed, not <clear|known|proven|yet confirmed>,
    <cant|cannot|can not|couldnt|could not|wont|unable to|doesnt|does not|dont|do not|didnt|did not|too early to|
    too soon to|yet to> <yet|> <say|tell|confirm|prove|know|determine> <for sure|for certain|yet|>, deny, denies,
    denied, will confirm, <test> to confirm, to <determine|verify|find out|see>,
    impossible, untrue, <wrong|false> that, nothing <show|showed|say|says|prove|confirm>, allegedly, supposedly,
    presumably, doubtful, suggested, suggesting, suggestive, assumed, assuming, believed, feared, seem, seemed,
    appear, hinted, implied]
  # A rule that reads between the lines holds only in a query with none of these.
  hedge: [<somebody>, <supposing>, no, not, never, negative, isnt, wasnt, didnt, dont, doesnt, havent, without,
    <rule|ruled|ruling> out, clear, normal, think, thought, suspect, suspected, suspicious, maybe, might, may,
    could, possible, possibly, probably, likely, risk, odds, worried, worry, afraid, fear, sign, symptom,
    prevent, prevention, avoid, screening, screened, tested, checked, family, history, hereditary, missed,
    mistaken, or, vs, is it, is this, mean, cause, lead to, turn into, link, related, patients, famous, who,
    you, your, their, study, research, statistics, stats, guideline, percent, percentage, average, news,
    story, blog, walk, run, fundraiser, fundraising, charity, donate, donation, course, case report,
    case series, awareness, class, essay, paper, project]

  # The parts of a denial
  lacking: [<no|without|wo|w o|never|neither|nor|zero|denies|denied|non|absence of|free of|free from|
    negative for|neg for|ruled out|cleared of|clear of|not|dont|doesnt|didnt|havent|hasnt|isnt|arent|
    wasnt|aint>]
  # What may stand between the denial and the thing denied...
  denial_link: [<sign|evidence|history|symptom|trace|indication|feeling|episode|diagnosis|kind|problem|issue> <of|
    with>, <diagnosed|tested positive|accompanied|associated> <with|for|by>, <suffer|suffering> from,
    <seem|appear> to, have, having, has, had, get, getting, got, been, being, feel, experience, experiencing,
    experienced, noticed, show, find, found, any, a, an, the, really, ever, even, actually, currently, much, very,
    longer, more, other, real, actual, obvious, visible, apparent, noticeable, significant, major, known, prior,
    previous, recent, family, associated, accompanying, further]
  # ...what may open its name...
  describing: [severe, mild, bad, chronic, acute, constant, persistent, sudden, unexplained, frequent, excessive,
    heavy, high, low, grade, upper, lower, mid, left, right, sharp, dull, dry, dark, light, pale, black, brown,
    yellow, loose, watery, oily, greasy, foul, itchy, swollen, acid, blood, bloody, night, viral, abnormal,
    unusual, irregular, stomach, abdominal, belly, back, chest, pelvic, peptic, gastric, deep vein, pulmonary,
    second hand, secondhand, type <1|2>]
  # ...and what may close it.
  completing: [<pain>, bleeding, loss, gain, infection, swelling, disease, syndrome, exposure, problem, issue,
    change, clot, stool, urine, skin, up blood, up, of <breath|appetite|weight>, b and c, b, c, and <vomit|
    vomiting|chills>]
  located: [<in|on> <my|the|> <upper|lower|left|right|> <back|stomach|abdomen|belly|chest|leg|side|stool|urine>]
  finding: [<some describing> <word> <maybe completing> <maybe located>]
  # Commas are lost, so only an "or" shows that several findings are one list.
  listed: [<some finding> <or|nor> <any|a|>]
  clause_end: [<end>, but, so, and, yet, now, what, why, still, i, by, on, with, after, twice, last]
  result_link: [is, was, are, were, has, have, been, got, both, all, already, also, now, test, panel, screen,
    result, <came|come> back]
  # In "back pain, doctor ruled out pancreatitis", what is excluded comes after.
  came_out:
    - <some result_link> <excluded> <clause_end>
    - <some result_link> <negative|neg> <clause_end>
    - <maybe result_link> <was|is|were|are|been|got> <maybe adverb> <excluded>
    - <and|or> <word> <maybe completing> <were|are|have been|both> <both|all|> <ruled out|excluded|negative>
  excluded: [ruled out, excluded, not found, not detected, not present, not seen, absent]

# A symptom or risk factor that a query denies is not tagged.
denials:
  cues: [no, not, without, ruled, wo, o, never, neither, nor, zero, denies, denied, non, absence, free, negative,
    neg, cleared, clear, excluded, absent, dont, doesnt, didnt, havent, hasnt, isnt, arent, wasnt, aint]
  phrases:
    - <ruled out|negative for> <word> <maybe completing> and <word> <b|c|> <clause_end>
    - <lacking> <some denial_link> <some listed> <finding>
    - <finding> <came_out>
    - <negative|neg> <word> <b|c|> <test|panel|screen|result>
  stops: [but, and, or, just, only, though, although, however, yet, except, still, apart, aside, besides, with,
    plus, also, because, so, then, now, after, before, when, while, since, despite, for, from, to, why, what, how,
    can, could, is, are, was, were, i, im, ive, my, it, its, this, that, if, should, do, does, have, has, had]
  unless:
    # The lack is the complaint, or says nothing of what follows.
    - <no|without|zero|not|dont|doesnt|didnt|havent|hasnt|isnt|arent|wasnt|never> <some denial_link> <appetite|
      hungry|hunger|eat|energy|strength|sleep|sleeping|slept|taste|bowel movement|bm|poop|pooping|pooped|reason|
      cause|explanation|idea|clue|sure|know|understand|try|trying|dieting|diet|relief|help|helping|cure|insurance|
      matter|period|warning|only|just|stop|stopping|go|going|ending|better|improving|well|good|normal|able|
      working>
    - <never|havent|not> <had|felt|been> <such|so|this|this much|so much>
    - never had <word> <maybe word> <like this|this bad|so bad|before|until>
    - <no|without> <maybe describing> <word> <pain|> relief
    # Not excluded yet.
    - <not|never|cant|cannot|couldnt|hasnt|havent|isnt|wasnt|didnt> <yet|> <be|been|> <yet|> <ruled|rule> out
    - <be|how is|how was> <maybe word> ruled out

# What may stand inside a disease's name, as in "cancer in the head of the pancreas".
disease_links: [of, in, on, the, at, head, tail, body, left, right, both, upper, lower, lobe, <extent>,
  duct, and liver, gland, serous, mucinous, epithelial, papillary, <clear|germ> cell, <high|low> grade]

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
    - <i_was> diagnosed <long_ago> <with|as|as having> <illness>
    - <i_was> diagnosed <back in|in|on|around> <date_part> <some date_part> <word> <with|as|as having> <illness>
    - <i_was> diagnosed back in <word> <with|as|as having> <illness>
    # After a stage or grade, a word that no list has is a subtype.
    - match:
        - <i_was_diagnosed> <a|> <staged> <word> <some grade> <named>
        - <i_have> <a|> <staged> <word> <some grade> <named>
        - <start> <some auxiliary> diagnosed with <a|> <staged> <word> <some grade> <named>
      unless: [<hedge>, <and|cancer|disease> <some grade> <named>]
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
    - not only <do i have|have i got|am i|was i diagnosed with|have i been diagnosed with|did i get> <illness>
    - i not only <have|got> <illness>
    - how long <do|have|> i <have|got> <left|to live|left to live|> with <illness>
    - match:
        - <i_have> <some word> <and|plus|as well as> <maybe adverb> <have|> <illness> <end>
        - <i_have> <diabetes|pancreatitis|copd|emphysema|liver|lung|colon|breast|stomach|bone|brain|prostate>
          <cancer|> and <maybe adverb> <illness>
        - <i_am> <some word> <some word> and <maybe adverb> have <illness>
        - <named> <some grade> <and|> <i_have> it
      unless: [<hedge>, question, about]
  i am a patient:
    # For a name such as "diabetic". What follows tells it from "i am a diabetes nurse".
    - <i_am> <some adverb> <a|an|> <maybe aged> <some grade> <named> <some grade> <after_name>
    - match: <i_am> <some adverb> <some grade> <named>
      unless: <named> <aware|free|educator|nurse|doctor|specialist|researcher|advocate|negative|friendly|prone>
    - <i_am> <a|an|only|> <aged> and <illness> <after_name>
    - <i_am> <word> and <a|an|> <some grade> <named> <end>
    - <i_was> <told|informed|found out|learned> <maybe when> <that|> <i_am> <illness>
    - <i_was> <been|become|became> <illness> <after_name>
    - <start> <just|> <found out|told|learned> <that|> <i_am> <illness>
    - as <a|an> <some grade> <named> <what|how|> <can|should|do|> i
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

# The speaker had the disease, or has it again. These need no statement beside them.
past_diagnoses:
  - <i_am> <maybe adverb> <a|an|> <maybe aged> <maybe survived_for> <some grade> <named> <survivor>
  - <i_am> <maybe adverb> <a|an> <maybe word> <maybe word> <survivor> <of|from> <illness>
  - <as|being> a <maybe survived_for> <some grade> <named> <survivor> <some word> <me>
  - <as|being> a <survivor> of <illness> <some word> <me>
  - <named> <survivor> <of|> <maybe long_time> here
  - i was <a|an> <some grade> <named> <patient|survivor>
  - <i_was> in remission <illness>
  - <i_was> lived with <illness> <for_long>
  - <i_am> <a|an> <former|ex|recovered|past> <some grade> <named>
  - <i|ive> <some auxiliary> <survived|beat|beaten|overcame|overcome|defeated|conquered|reversed|cured|battled|
    fought|fought off|recovered from|got over|used to have|used to be|once had|previously had|was born with|
    grew up with> <my|> <illness>
  - <i_was> <previously|once> <diagnosed_with> <illness>
  - <i_was> <maybe long_time> <cured> <maybe for_long> <of|from|for|with|after> <my|> <illness>
  - <i_was> <maybe long_time> <free|rid> <of|from> <my|> <illness>
  - <i_was> <maybe long_time> <named> free
  - <i_am> <maybe roughly> <long_time> <out from|post|past|after|into> <my|> <illness>
  - <i_am> no longer <illness>
  - i <no longer have|dont have|do not have> <illness> <anymore|any more>
  - i no longer have <illness>
  - <i_have> <a|> <personal|past|> history of <illness>
  - my <personal|past> history of <illness>
  - my <past|previous|old|former|prior|childhood> <some grade> <named>
  - <i_have> <a|an|another|> <maybe word> <relapse> of <my|> <illness>
  - <i_was_diagnosed> <a|an|> <maybe word> <relapse> of <my|> <illness>
  - <i_have> <relapsed|recurring|reoccurring> <illness>
  - <i_was_diagnosed> <relapsed|recurring|reoccurring> <illness>
  - <i_was> <rediagnosed|re diagnosed|diagnosed again|relapsed> <with|from> <illness>
  - <relapse> of my <some grade> <named>
  - my <some grade> <named> <some may_be> <cured>
  - match:
      - my <some grade> <named> <some may_be> <relapsed>
      - my <some grade> <named> <relapse>
      - my <some grade> <named> <some may_be> <back|gone|went away|recurrent>
    unless: [back <pain>, gone to, <named> <and|> back]
  - <is|be> my <some grade> <named> back
  # Without a subject, "i" or "my" elsewhere shows who is meant.
  - match:
      - <start> <had|survived|beat|in remission from|cured of> <illness> <some word> <some word> <i|im|ive|me|my>
      - <start> had <illness> <long_ago>
      - <start> <living|lived> with <illness> <for_long> <some word> <i|im|ive|me|my>
      - <after|since> <surviving|beating> <illness> <some word> <i|im|ive|me|my>
      - <start> <maybe survived_for> <named> <survivor> <some word> <i|im|ive|me|my>
      - <named> <some may_be> <relapsed> <some word> <i|im|me>
      - <named> <is|> <back|in remission> <what|how|and|now|will|can|am|should> <some word> <i|im|me>
      - <named> <some word> <i_was> <cured>
      - <named> <some word> <i_am> a <maybe survived_for> <survivor>
    unless: [<somebody>, <supposing>, <can|does|will|could> <named>, <can|will|could> i be]
  # "I had" is the present in reported speech: "they told me i had".
  - match: <i|ive> <maybe adverb> <have|> <maybe adverb> had <illness>
    unless:
      - <told|told me|said|informed|informed me|found out|find out|learned|learnt|discovered|confirmed|showed|
        revealed|know|knew|idea|realize|realise|realized|realised|news|turns out|turned out> <maybe when>
        <that|> i had
      - <named> <diagnosis|confirmed|diagnosed|surgery|operation|treatment|chemo|since>
      - <named> for <maybe roughly> <some amount> <day|days|week>
      - <just_now>

# These put a statement's diagnosis in the past. A date counts only beside the disease or the diagnosis, since
# in "i have lung cancer, quit smoking 10 years ago" it is that of something else.
past_clues:
  - match:
      - <named> <some dating> <long_ago>
      - <named> <some dating> <for_long>
      - <diagnosed|diagnosis|told|found out> <was|me|> <long_ago> <with|as|that|i|of>
      - diagnosed <long_ago> <illness>
      - <named> when i was <word> <long_ago>
      - <named> <some word> <i was diagnosed|my diagnosis was|had it|living with it> <long_ago>
      - <named> <some word> <had it|living with it|lived with it> <for_long>
      - <have had|ive had|ive been|have been> <illness> <long_time>
    unless:
      - <less than|under|not even> <a|one|1> month
      - <somebody> <has|had|died of|died from|was diagnosed with|diagnosed with> <illness> <long_ago>
      - <just_now> <some word> <some word> <named> <in my|in the|in college|as a|when i|for>
      # The present tense makes a time of life the present one.
      - <i have|ive got|i am|im> <illness> <in my|in college|in high school|in school|as a>
      - <long_time> to live
  - match:
      - <long_ago> <and|> <i_was_diagnosed> <illness>
      - <long_ago> <i_was> <a|> <therapy> for <illness>
      - <long_ago> <i|the doctor|my doctor|doctor|they> <some auxiliary> <told|told me|said|found|found out|
        learned|got|developed> <that|> <i have|i had|> <illness>
      - <long_time> <since|after> <my|i was diagnosed with|being diagnosed with> <illness>
      - <for_long> <i_have> <illness>
      - <was|got> diagnosed <with|as> <illness> <at|aged> <age|the age of|> <1..99>
      - <was|got> diagnosed <at|aged> <age|the age of|> <1..99> <with|as> <illness>
      - <named> <some dating> <at age|at the age of> <amount>
    unless: [<just_now>, <smoked|smoking|smoker|drank|drinking|quit|stopped|pain|symptom|started> <long_ago>,
      <amount> <am|pm|oclock|weeks pregnant>, <smoked|smoking|smoker|drank|drinking|pain|symptom> <for_long>,
      <less than|under|not even> <a|one|1> month]
  - <recurrent|relapsed|recurring|longstanding|long standing|lifelong> <some grade> <named>
  - <named> <diagnosis|> <again|twice|for the second time|for the 2nd time|for the third time|a second time|
    second time> <end>
  - <named> <for the|a> <second|2nd|third|3rd> time
  - <diagnosed with|have|got|fighting|battling> <illness> again
  - match:
      - <named> <survivor>
      - <named> <relapse>
      - <named> <some word> <it|that|which|and|cancer|now> <some may_be> <relapsed>
      - <named> <some word> <its|it is|now|and is|cancer is> back
      - <i_was> <cured>
      - <named> <and|but|> <now|currently|> <cured>
      - <i_have> <a|> <relapse>
      - i <have|> relapsed
    unless: [<just_now>, <will|can|could|does|would> <it|i>, back <pain>, back <as|positive|malignant>,
      <relapse> <rate|risk|statistics>, <survivor> <story|rate|statistics|group|forum|blog>,
      <test> <some may_be> <come|came|> back]

# Where a statement gives the year of its diagnosis, which <year> stands for.
diagnosis_years:
  - match:
      - <named> <some dating> <maybe on_date> <year>
      - <diagnosed|diagnosis|told|found out> <was|me|> <maybe on_date> <year> <with|as|that|i|of>
      - <named> <some word> <i was diagnosed|my diagnosis was|had it|diagnosed> <maybe on_date> <year>
      - my <year> <illness>
    unless:
      - <somebody> <has|had|died of|died from|was diagnosed with|diagnosed with> <illness> <on_date> <year>
      - <year> <calorie|mg|ml|dollar|statistics|guideline>
  - match:
      - <year> <i_was_diagnosed> <illness>
      - <year> <i_have> <illness>
      - <year> <i|the doctor|my doctor|doctor|they> <some auxiliary> <told|told me|said|found|found out|learned>
        <that|> <i have|i had|> <illness>
    unless: [<just_now>, <smoked|smoking|smoker|drinking|quit|stopped|born|died|cancer> <on_date> <year>]

# These overrule any statement, and any past diagnosis.
not_statements:
  - how i <beat|survived|cured|reversed> <my|> <illness>
  - wish <that|> <i_claim> <illness>
  - match: <supposing> <some word> <some word> <named>
    unless: [<but|because|turns out|found out> <maybe word> <i_have> <illness>,
      <if|whether> my <some grade> <named> <some may_be> <relapsed>, <if|whether> my <some grade> <named> is back]
  - <start> <stage|type|phase|grade> i <diagnosed|with|on|in|treatment|therapy|surgery|chemo|chemotherapy|
    radiation>
  - <stage|type|phase|grade> i <maybe word> <therapy> for
  - before <i_have> <illness>
  - match: <doubting> <some doubt_link> <i_claim> <illness>
    unless: [<cant|cannot|can not|hard to> believe, so scared i <maybe adverb> got, for sure, no doubt,
      <what|how long> <does|do> <some word> mean]
  - match:
      - <ruling_out> <some doubt_link> <the possibility that|> <i_claim> <illness>
      - <ruling_out> <some doubt_link> <it_is> <illness>
    unless: [<was|were|been|is> <ruled out|excluded> <i|im|ive>, <somebody> <doesnt|does not|dont|didnt> know]
  - <doubting> <some doubt_link> <i_am> <being|going to be|getting|> diagnosed
  - match: <do|did|does|have|had|am|dont|is> <i_have> <illness>
    unless: [<i|to> do i have, <why|how long> <do|did|have|am> i, <how|where> did i, <truth|thing|news|it> is i,
      not only <do|did|have|am> i]
  - <how|when|would|will|can|could> <maybe word> <i|you|they|doctor> <know|tell|find out|check|prove|confirm|
    show> <that|> <i_claim> <illness>
  - <how to|to> <know|tell|prove|check|see> <that|> <i_claim> <illness>
  - <do|can|would|should|could|to> i diagnosed
  - <growth> <in|on> my <disease> <end>
  - <will|would|can|could|does|what|which> <a|an|my|the|> <maybe word> <test> <show|tell me|confirm|prove>
    <that|> i
  - match: <was|am|will|could|can|have> <i_was> <diagnosed_with> <illness>
    unless: not only <was|have> i
  - <can|could|will|would|do|how to> i <beat|overcome|survive> <illness>
  - <not|never|didnt|doesnt|hasnt|havent|wasnt|nobody|no one> <been|ever|> <say|said|told|told me|tell me|show|
    confirm|confirmed|true|find out> <that|> <i_claim> <illness>
  - match: <say|says|said|told me|tells me|told us|wrote|texted|tweets|saying> <that|> <i_claim> <illness>
    unless: [<clinician>, <test>, <start> <just|> <told me|said>, <how to|how do i|how can i> say]
  - <google|webmd|internet|website|quiz|checker|psychic|chatgpt|online test> <say|says|said|told me|tells me>
  - <announces|announced|reveals|admits|interview|quote|campaign|advert|speech|essay|lyrics|movie|novel|memoir|
    reddit ama>
  - match: <named> <risk|scare|fear|phobia|anxiety|paranoia|worry|concern|gene|genetics|mutation|history|
      question|screening|awareness|ribbon|tattoo|bracelet|shirt|fundraiser|charity|walk|run|project|paper|
      homework|marker|research|researcher|nurse|presentation|exam|in my family|in the family|in family|
      in my genes|running in|runs in|on both sides|or|on my mind>
    unless: [risk of <surgery|chemo|whipple>, question <to ask|for>, <i_was_diagnosed> <illness>]
  - <named> <i think|i guess|i bet|i suspect|i believe|i fear|perhaps|possibly|maybe|probably|right|dont i|
    yes or no|quiz> <end>
  - match: <i_have> <illness> <symptom|sign|test|check|blood test|scan|like symptom|like pain|type>
    unless: [<chemo|chemotherapy|stage|oncologist|diagnosed|what>]
  - <i_have> <illness> patient <maybe word> <who|that|at work|on my>
  - <i_have> <illness> patients
  - <i_have> <a|an> <some grade> <named> <somebody>
  - <named> <in|that killed|which killed> <my|our> <somebody>
  - <battling|fighting> <named> <with|through> <research|science|donation>
  - <live|living|dealing|coping> with <a|an> <some grade> <named> <patient|sufferer|survivor>
  - <benign|noncancerous|non cancerous|precancerous|pre cancerous> <some word> <named>
  - <named> <is|was|has been|> <benign|ruled out|excluded|negative|suspected|unconfirmed|not confirmed>
  - <i_am> <a|> <borderline|almost|nearly> <named>
  # A diagnosis that was wrong. A wrong one of something else often comes before the right one.
  - match: <misdiagnosed|misdiagnosis>
    unless: [<misdiagnosed|misdiagnosis> <some word> <some word> <but|now|actually|really|turns out> <i_have>
      <illness>, <named> <some word> misdiagnosed <as|for>]
  - match: [false positive, false alarm, but it was, but it wasnt, but i dont have it, but i didnt]
    unless: but it was <caught|found|too late|removed|treated|cured|early|stage|operable|inoperable>
  - <named> <diagnosis|> <by mistake|by accident|by error|in error|wrongly|mistakenly|incorrectly|falsely|
    erroneously>
  - <wrongly|wrongfully|mistakenly|incorrectly|falsely|erroneously|accidentally|by mistake|in error|almost|
    nearly|self> <diagnosed|told|said> <me|> <with|as|that|> <i have|i had|i am|im|> <illness>
  - <wrong|false|mistaken|incorrect|provisional|tentative|possible|suspected> <diagnosis of|> <named>
  - <named> <some word> <it|that|this|which|they|doctor|dr|diagnosis|result|test|he|she> <was|were|is|are|got it|
    made|had made> <a|an|> <wrong|mistake|mistaken|error|incorrect|mix up|mixup|overturned|retracted>
  - <named> <some word> <but|and|actually> <actually|really|> <i dont|i do not|im not|i am not|its not|it isnt|
    it is not> <end>
  - <named> <some word> but <i dont|i do not|i never> <actually|really|> <have|had> it
  - <named> <some word> <second opinion|biopsy|test|scan> <says|said|showed|shows|was|came back> <no|not|
    otherwise|negative|benign|i dont> <end>
  - <named> <just kidding|jk|or not|or so i thought|not really>
  - <named> <some word> <turned out|turns out> <to be|it was|it wasnt|not>
  - <somebody> <some auxiliary> <has|> <diagnosed with|died of|died from|has> <illness> <some word> <do|will|
    can|could> i <have|get>
  - {near: [<cancer|tumor|tumour> <in|on|of> my, <disease>], within: anywhere}
