# The 21 symptoms and 12 risk factors are those of Table 1 in Paparrizos, White and Horvitz (KDD 2016).
# Groups that are not defined here come from language/english.yaml; docs/ontology.md explains the notation.
name: pancreatic_cancer
title: pancreatic cancer

disease:
  - {near: [[pancreas, pancreatic], <cancer>], within: anywhere}
  - {near: [[pancreas, pancreatic], <tumor>], within: 5}
  - <pancreatic|pancreas> ca <end>
  - <pancreaticcancer|pancreascancer|pdac|pancan>

forms:
  abdomen: [abdominal, abdomin, abdomine, abdo, abd, adomen, abdominals]
  bloated: [bloating, bloat, bloatedness, bloted, bloting, bloaty]
  constipation: [constipated, constipating]
  dark: [darker, darkened, darkening, darkish]
  diarrhea: [diarrhoea, diarhea, diarhoea, diarrea, diarea, diarreah, diareah, diahrea, diahrrea, diarreha,
    diarria, diaria, diarrhia, dirrhea, direa, direah, diareha, dihareah, diahrhea, diorrhea, diarheea,
    dierrhea, diarrheal, diahorrea]
  feces: [faeces, fecal, faecal, feaces, fecies]
  float: [floating, floated, floaty, floater, floaters]
  gallbladder: [galbladder, gallblader, galblader]
  itch: [itchy, itching, itched, itchiness, itchey, ichy, iching, itchie, itchyness]
  jaundice: [jaundiced, jaundis, jaundace, jandice, jondice, jaundise, jaundus]
  nausea: [nauseous, nauseated, nauseas, nausia, naseau, nausious, naseous, nauseaus, nausous, nauseousness,
    nautious, nauscious, nasua]
  pancreas: [pancrea, pancrease, pancrias, pancreous, pancreus, pankreas]
  pancreatic: [pancratic, pancriatic, pancreatric, pankreatic, pancreactic]
  pee: [pees, peeing, peed]
  poo: [poos, pooing, pooed]
  poop: [pooping, pooped, poopy]
  puke: [puking, puked]
  smell: [smelly, smelling, smelled, smelt]
  stink: [stinky, stinking, stank]
  stomach: [stomache, stomack, stomac, stumach, stomic, stomachs]
  taste: [tasting, tasted]
  urinate: [urinating, urination, urinated]
  vomit: [vomiting, vomited, vomitting, vomitted, vommit, vommiting, vomting]
  yellow: [yellowish, yellowing, yellowed, yellowy, yelow, yello, yellowness]

misspelt: [abdomen, abdominal, alcoholism, constipated, constipation, diarrhea, diarrhoea, gallbladder,
  heartburn, hepatitis, hyperglycemia, indigestion, jaundice, nausea, nauseous, pancreas, pancreatic,
  pancreatitis, steatorrhea, stomach, thrombosis, vomiting]

words:
  cancer: [cancer, carcinoma, adenocarcinoma, cystadenocarcinoma, malignancy, malignant]
  tumor: [tumor, tumour, neoplasm]
  stool: [stool, poop, poo, feces, bowel movement, bowel motion, bm, bms, turd, shit, shitting, crap, excrement,
    diarrhea, number two]
  stool_link: [<link>, brown, green, yellow, soft, hard, loose, thin, sticky, watery, runny, red, smell, float]
  # Furniture, stains and swearing.
  other_stool: [<bar|step|counter|kitchen|piano|foot|vanity|shower|drum|garden|shop|camping|folding|swivel> stool,
    wood, wooden, oak, pine, walnut, leather, metal, rattan, wicker, velvet, plastic, chair, table, seat,
    cushion, furniture, ikea, walmart, for sale, set of, upholstered, stool <leg|height|cover>, carpet, paint,
    <holy|this|that|some|of> <crap|shit>, <crap|shit> <people|out of>, <bug|insect|roach|lizard|fly|worm> poop,
    poop deck, souls]
  urine: [urine, pee, piss, pissing, wee, urinate, urin]
  belly: [stomach, abdomen, belly, tummy, gut, guts, tum, epigastric, midsection, navel, bellybutton,
    <under|below|beneath> <my|the|> <left|right|> rib, solar plexus, upper <left|right> quadrant]
  body_part: [skin, body, hand, palm, feet, foot, sole, leg, arm, back, chest, ankle, torso, neck, face, finger,
    toes, thigh, shin, stomach, belly, all over, everywhere]
  gallbladder: [gallbladder, gall <bladder|blader>, gal bladder]
  sugar: [blood sugar, bloodsugar, glucose, sugar level, my sugar, a1c, hba1c]

symptoms:
  back pain:
    - <backache|backpain|lumbago|bad back|dorsalgia>
    - match:
        - <back|lowback|lowerback|lumbar|spine|spinal> <some side> <pain>
        - <back|lowback|lumbar|spine> <and|or> <maybe side> <word> <pain>
        - <my|lower|upper|middle|mid|low> back <some link> <pain>
        - back <is|has|feel|keep|always|still|really> <some link> <pain>
        - <sore|aching|achy|achey|painful|hurt my|stiff> <some side> <back|spine>
        - <pain> <maybe word> <maybe word> <in|on|of|to|into|across|around|down|through|up> <some side>
          <of|in|to|> <my|the|your|his|her|> <some side> <back|spine>
        - <pain> <and|> <lower|upper|middle|mid|low> <left|right|> back
        - <pain> <maybe word> <maybe word> <maybe word> and <my|> <some side> back <end>
      unless: [<in|on|at|to|down|up> <my|the|> back of, <come|coming|came|bring|get|go|going|take me> back,
        back to the, back <tooth|teeth|molar|door|seat|yard|catalog|catalogue>, house of pain]

  blood clot:
    - <bloodclot|thrombosis|thrombus|thrombophlebitis|thromboembolism|phlebitis|pulmonary embolism>
    - match:
        - blood <clot|clotting>
        - dvt
        - {near: [clot, [leg, arm, calf, lung, vein, thigh, knee, groin, blood, symptom, sign, have a]]}
      unless: [period, menstrual, menstruation, engineering, evt, pvt]

  dark or tarry stool:
    - <melena|melaena>
    - match:
        - {near: [<stool>, [dark, black, blackish, tarry, tar, tary, coffee ground]],
           between: [<stool_link>, speck, spot, fleck, bits], within: 4}
      unless: [<other_stool>, black friday]

  dark urine:
    - match:
        - near:
            - <urine>
            - [dark, brown, brownish, orange, amber, rust, rusty, copper, <tea|cola|coke|coffee|beer> color,
               <like|of> <iced|coca|strong|> <tea|cola|coke|coffee>]
          between: [<link>, yellow, cloudy, red, reddish, smell, strong, gold]
          within: 4
        - <bilirubinuria|bilirubin in urine>
      unless: [pee wee, wee <one|man|bit|hour|lad>, stain, mattress, carpet, grass, lawn, in the dark,
        orange <county|juice|is the new>]

  enlarged gall bladder:
    - {near: [<gallbladder>, [enlarged, enlargement, swollen, inflamed, inflammed, inflammation, inflamation,
        distended, distension, distention, dilated, thickened, thickening, large, big]], between: [<link>, wall]}
    - <cholecystitis|courvoisier>

  floating stool:
    - <start> floaters <end>
    - match:
        - {near: [<stool>, float], between: [<stool_link>, wont flush, greasy, oily, pale, sometimes], within: 4}
        - {near: [floaters, [toilet, loo, bowel]]}
        - <stool> <some link> <wont|doesnt|dont|not|never|will not|does not|hard to|difficult to> <sink|flush|
          sinking|flushing>
      unless: [<other_stool>, pool]

  greasy stool:
    - <steatorrhea|steatorrhoea|keriorrhea>
    - match:
        - {near: [<stool>, [greasy, oily, fatty, greasey, oiley, slick, shiny, waxy]],
           between: [<stool_link>, leaves, pale, orange], within: 4}
        - <oil|fat|grease> <droplet|drop|globule|> <in|on|with> <my|the|> <stool>
        - <oil|oily|grease|greasy> <maybe word> in <the|> toilet <water|bowl|> <after|when|with>
      unless: <other_stool>

  high blood sugar:
    - <hyperglycemia|hyperglycaemia|hyperglycemic|polyuria|prediabetes|pre diabetes|prediabetic|high sugars>
    - match:
        - {near: [<sugar>, [high, higher, elevated, raised, rising, spike, spiking, going up, increased,
            uncontrolled, out of control, wont go down, wont come down]], between: [<link>, level, fasting,
            reading, count, morning]}
        - <lower|lowering|reduce|bring down> <my|your|> <sugar>
        - <sugar> <level|reading|> <is|of|was|over|at|above|> <130|140|150|160|170|180|190|200|210|
          220|230|240|250|260|270|280|290|300|350|400|450|500|600>
      unless: [syrup, high school]
    - {near: [[diabetes, diabetic], [sudden, suddenly, new onset, late onset, out of nowhere]],
       between: [<link>, onset, type 2, developed]}
    - {near: [[urinate, pee, peeing, weeing], [frequent, frequently, frequency, constant, constantly, excessive,
        excessively, a lot, alot, so much, too much, so often, more often, too often, all the time, all night,
        every hour, more than usual, increased]], between: [<link>, need, needing, urge, having], within: 3}
    - <always|keep> <need|needing|having|have|> <to|> <pee|wee|urinate>

  itchy skin:
    - <pruritus|pruritis>
    - match:
        - {near: [itch, <body_part>], between: [<link>, <side>, dry, red, burning], within: 4}
        - <itchy|itching|itchiness>
        - <constant|severe|intense|chronic|unexplained|night|anti|i|stop|relieve> itch
        - itch <relief|cream|remedy|at night|without|no rash>
        - <cant stop|keep|constantly> scratching
      unless: [scratchy, itching <to|for a|powder>, itchy <trigger|boots|sweater>, superstition, money, luck,
        <itchy|itching> <watery|in|red|of|> <my|the|> <eye|throat|nose|ear|ears|mouth|tongue>,
        <eye|throat|nose|ear|ears> <some link> itch]

  yellow skin or eyes:
    - match: [jaundice, icterus, icteric, <high|elevated|raised> bilirubin]
      unless: jaundiced <view|eye|look at|opinion|outlook>
    - match:
        - {near: [yellow, [skin, eye, face, complexion, sclera, palm]],
           between: [<link>, tint, tinge, tinted, tinged, hue, whites, white, part, around, itch], within: 4}
        - <i|im|am i|i am> <some degree> <look|turn|going|gone> <some degree> yellow
      unless: [squash, potato, apple, tomato, onion, melon, fruit, pepper, chicken, simpsons, demon, monster,
        vampire, character, makeup, foundation, undertone, shadow, eyeshadow, contact, bean, peas, fish, spider,
        smiley, discharge, mask, dress, paint]

  light stool:
    - acholic
    - match:
        - {near: [<stool>, [light, lighter, pale, paler, white, whitish, clay, gray, grey, grayish, greyish, tan,
            beige, chalky, putty, yellow, cream color, sand color, colorless]], between: <stool_link>, within: 4}
      unless: [<other_stool>, white <people|trash|house|girl|boy>]

  loss of appetite:
    - {match: <appetite_lost>, unless: <other_appetite>}

  nausea or vomiting:
    - match:
        - <nausea|queasy|queasiness|queezy|retching|emesis|dry heave|dry heaving>
        - <vomit|puke|barf|barfing|barfed|upchuck>
        - <throw|throwing|threw|thrown|throwin|chucking> up
        - sick to <my|the|your|his|her> stomach
        - <feel|being|been> <some degree> sick <end>
        - <feel|being|been> <some degree> sick <after|when|every|all|in|and|at|but|for|constantly>
        - <going to|gonna|about to|want to> be sick
        - <cannot> <keep|keeping|hold> <any|my|> <food|anything|water|meal|fluid> down
      unless: [sartre, ad <nausea|nauseam>, gang, <word|color|verbal> vomit, <vomit|puke> <green|comet|draft>,
        barf diet, <throw|throwing|threw> up <my|your|the|a|> <hand|sign|deuces|error|wall|letter>, fake,
        <no|without> <nausea|vomit> <end>]
    - {near: [nausea, <no|without> vomit]}

  smelly stool:
    - match:
        - {near: [<stool>, [smell, stink, foul, odor, odour, malodorous, reek, stench, rancid, putrid, offensive,
            pungent]], between: [<stool_link>, bad, strong, awful, horrible, terrible, weird, strange], within: 4}
      unless: [<other_stool>, <smell|stink> <like|of> <stool>, spray, remove, rid of]

  sudden weight loss:
    - {match: <weight_lost>, unless: <slimming>}

  taste changes:
    - <dysgeusia|ageusia|hypogeusia|parageusia>
    - match:
        - {near: [taste, [change, changed, changing, altered, loss, lose, distorted]],
           between: [<link>, sense, buds, bud, smell, sudden]}
        - {near: [taste, [mouth, tongue]], between: [<link>, metal, bitter, sour, salty, bad], within: 4}
        - <metallic|metalic|metal> taste
        - <food|everything|nothing|things|anything|coffee> <some link> <doesnt|dont|> taste <some degree>
          <different|weird|funny|strange|off|bad|bitter|metallic|bland|salty|wrong|odd|right|awful|horrible|
          the same|like metal|like cardboard>
        - nothing taste good
        - <cannot> taste
        - <no|lack of> sense of taste
        - <food|i|everything> <has|have> no taste <end>
        - taste <bud|buds> <some link> <off|not working|dead|weird|dull>
      unless: [music, fashion, men, women, art, consumer, style, recipe, tap water, wine, formula,
        taste the difference]

  loose stool:
    - match:
        - diarrhea
        - {near: [[stool, poop, poo, feces, bowel movement, bm, bms, shit, crap],
            [loose, watery, runny, liquid, mushy, soft, explosive, unformed]], between: <stool_link>, within: 4}
        - loose <bowel|motion>
        - <have|got|get|having|getting|gives me|with|for|stop> the <runs|trots|squirts|shits>
        - <start> the <runs|trots|shits> <end>
        - <runny|gippy> tummy
      unless: [<other_stool>, verbal diarrhea, diarrhea of the mouth, <no|without> diarrhea]

  constipation:
    - match: [constipation, laxative, <fecal|bowel|stool> impaction, impacted <stool|bowel>]
      unless: [<emotional|emotionally|mental|creative> constipation, <no|not> constipation]
    - <start> backed up <end>
    - match:
        - <feel|im|i am|am i|i get|so|bowel|colon|stomach|intestine> <some link> <backed|bunged|blocked> up
        - backed up <bowel|colon|stomach|intestine|poop|stool>
        - <cannot> <have a|having a|take a|pass|passing|go|do a|with|> <poop|poo|stool|bowel movement|bm|shit>
        - <havent|hasnt|have not|not|no|didnt> <had a|been able to|done a|having|> <poop|poo|bowel movement|bm>
          <in|for|since>
        - <straining|strain> <to|when|during|with> <have a|pass|> <stool>
        - {near: [[stool, poop, poo, feces, bowel movement], [hard, pellet, pebble]], between: [<degree>, is, are,
            dry, like, small, rock]}
        - <how to|make me|make myself|help me|make you> poop
      unless: [<other_stool>, work, email, file, data, traffic, nose, ear, sink, drain, hard to flush]

  indigestion:
    - <indigestion|dyspepsia|acid stomach|stomach acid|sour stomach|antacid|acid indigestion>
    - match:
        - <heartburn|heart burn|hartburn|hearburn|reflux|acidreflux|acid reflex|gerd|gord symptom>
        - {near: [upset, [stomach, tummy]], between: <link>, within: 2}
        - acid <some word> <throat|esophagus|oesophagus>
        - burning <some link> <chest|throat> after eat
      unless: [ephron, streep, condenser, still <plan|kit>, distillation, column, chemistry, ratio, apparatus,
        <ureteral|vesicoureteral|urinary|kidney|venous|bladder> reflux, gerd <muller|mueller>, my heart burn for]

  abdominal swelling or pressure:
    - ascites
    - match:
        - {near: [<belly>, [swollen, bloated, distended, distension, distention, pressure, fullness, tight,
            tightness, puffy, enlarged, fluid, bulging]], between: [<link>, <side>, pain, hard], within: 4}
        - <bloating|bloated|bloatedness>
        - <belly> <some link> <hard|full>
      unless: [pork, cooker, cook, government, budget, software, window, code, file, database, bureaucracy,
        corpse, battery, contract, salary, ego, blood pressure, <belly> full of]

  abdominal pain:
    - <stomachache|bellyache|tummyache|stomachpain|stomacheache>
    - match:
        - {near: [<belly>, <pain>], between: [<link>, <side>, pit, button, wall], within: 6}
        - <belly> <and|or> <maybe side> <word> <pain>
        - {near: [<belly>, [burning, gnawing]], between: [<link>, <side>, sensation, pit], within: 5}
      unless: [<belly> fat, pork, no pain no, no <belly> <pain>]

risk_factors:
  alcoholism:
    - <alcoholism|alcoholics anonymous|aa meeting|delirium tremens>
    - alcohol <abuse|addiction|dependence|dependency|withdrawal|rehab|detox|problem|use disorder|treatment>
    - match:
        - alcoholic
        - <heavy|binge|problem|excessive|quit|quitting|stop> <drinking|drinker>
        - <drinking problem|addicted to alcohol>
        - <drink|drinking> too much <alcohol|beer|wine|> <end>
      unless: [non alcoholic, alcoholic <maybe word> <beverage|drink|cocktail|punch|recipe|beer|cider|lemonade|
        content|shot|tea|eggnog|gift|fermentation|ice|seltzer>, calorie, recipe,
        drinking <water|soda|coffee|milk|coke|pop|tea|caffeine|diet>]
  hepatitis:
    - <hepatitis|hep b|hep c|hepb|hepc|hcv|hbv>
    - <start> hep a
  pancreatitis:
    - pancreatitis
    - {near: [pancreas, [inflamed, inflammed, inflammation]], between: <link>}
  ulcers:
    - match: [ulcer, ulser, ulcers, <h|helicobacter> pylori]
      unless: [<mouth|corneal|eye|pressure|decubitus|leg|foot|skin|venous|tongue|genital|buruli|diabetic> ulcer,
        ulcer <on|in> <my|the|> <mouth|tongue|leg|foot|eye|gum|gums|lip>]
  obesity:
    - <obesity|obese|obeseity|obisity|high bmi|bariatric>
    - match: [<very|extremely|really|so|too|morbidly> fat, overweight, over weight]
      unless: [baggage, luggage, bag, bags, truck, permit, vehicle, stock, rating, fee, fees, fat <tire|burning>,
        <yo|your> <mama|momma>]
  smoking:
    - {match: <tobacco>, unless: <other_smoke>}
    - <quit|quitting|stop|stopped|give up|giving up> smoking <cigarette|> <end>
  chills or fever:
    - match: [chills, shivering, rigors]
      unless: [spine, music, thrills, multiplying, gives me chills, <no|without> <fever or|> chills]
    - match:
        - <fever|feverish|febrile|pyrexia|feaver>
        - <running|have|got> a <high|> <temperature|temp> <end>
        - <high|elevated|raised> body temperature
      unless:
        - <hay|cabin|spring|night|jungle|gold|bieber|baby|dance|disco|football|soccer|cup|island|love|indiana|
          beach|boogie|election|lotto|olympic|march|white line|buck|yellow|no|without|without a> fever
        - fever <pitch|tree|ray|dream|blister|game|schedule|ticket|roster|basketball|1793|crumb|club|nightclub>
        - <peggy lee|wnba|nba|band|book>
  multiple endocrine neoplasia:
    - <multiple endocrine neoplasia|men1|wermer syndrome|wermers syndrome>
    - men <1|type 1|i> <syndrome|gene|mutation|disease>
  hereditary nonpolyposis colorectal cancer:
    - <nonpolyposis|non polyposis|hnpcc|lynch syndrome|lynchs syndrome>
  von hippel-lindau syndrome:
    - <hippel|hipple|hippell> <lindau|landau>
    - vhl <syndrome|disease|gene|mutation>
  hereditary intestinal polyposis syndrome:
    - intestinal polyposis
    - <peutz|puetz|peutz s> <jeghers|jegher|jaeger|jeger>
  familial atypical multiple mole melanoma syndrome:
    - <fammm|multiple mole melanoma>
    - <b k|bk|atypical> mole syndrome
    - dysplastic <nevus|naevus> syndrome

treatments:
  specific:
    - whipple <procedure|surgery|operation|resection|recovery|diet|complication|surgeon>
    - match: [<after|post|before|had a|having a|my|mini> whipple]
      unless: whipple <disease|supercharger|charger|street|avenue|dam|hill>
    - <pancreaticoduodenectomy|pancreatoduodenectomy|pancreatectomy|folfirinox|nalirifox|onivyde>
    - {near: [pancreas, [removal, removed, resection]], between: <link>}
  general:
    - <5 fu|5fu|fluorouracil|gemcitabine|gemzar|abraxane|paclitaxel|capecitabine|xeloda|erlotinib|tarceva>
    - <oxaliplatin|irinotecan|leucovorin|folfox|cisplatin>
    - <chemo|chemotherapy|chemoradiation|radiotherapy|radiation therapy|radiation treatment|cyberknife|nanoknife>
    - <biliary|bile duct> stent
    - celiac <plexus|> block
