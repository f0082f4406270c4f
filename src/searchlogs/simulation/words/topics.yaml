# Background searching, by ODP topic. Each subject fills the _ of each template.
# Nothing here may match the ontology: `look_alikes` come close on purpose.
# `weight` is a topic's share of sessions; health has none, since each user has a rate of their own.
arts:
  weight: 14
  templates: [_, _ lyrics, _ songs, _ movie, _ soundtrack, _ album, watch _, _ concert tickets, _ biography, _ music video]
  subjects: [taylor swift, the beatles, beyonce, frozen, star wars, elvis presley, adele, the hobbit, pink floyd,
    johnny cash, les miserables, bob dylan, the lion king, mozart, miles davis, dolly parton, batman, coldplay,
    west side story, nirvana, madonna, grease, led zeppelin, bruno mars, the wizard of oz, metallica, eminem, abba]
  look_alikes: [fever pitch soundtrack, saturday night fever, yellow submarine lyrics, back to the future]
  hosts: [www.imdb.com, www.youtube.com, www.azlyrics.com, www.rottentomatoes.com, www.billboard.com, www.mtv.com, www.allmusic.com]
business:
  weight: 8
  templates: [_, _ jobs, _ companies, _ salary, _ services, _ industry outlook, _ business plan, _ careers, _ market share]
  subjects: [accounting, banking, trucking, insurance, marketing, payroll, construction, consulting, logistics,
    manufacturing, mortgage lending, advertising, staffing, wholesale, printing, telecom, mining, investment,
    human resources, franchise, freight, commercial real estate, packaging, bookkeeping, venture capital]
  hosts: [www.indeed.com, www.linkedin.com, www.bloomberg.com, www.monster.com, www.forbes.com, www.wellsfargo.com, www.chase.com]
computers:
  weight: 10
  templates: [_, _ download, _ login, install _, _ not working, _ update, _ tutorial, _ error code, uninstall _, _ settings]
  subjects: [facebook, gmail, windows 8, itunes, chrome, excel, skype, photoshop, firefox, java, dropbox, linux, python,
    outlook, wordpress, printer driver, android, adobe reader, antivirus software, wifi router, sql server, powerpoint]
  look_alikes: [floating point numbers, how to back up iphone, dark theme for chrome]
  hosts: [www.microsoft.com, www.apple.com, stackoverflow.com, www.cnet.com, www.adobe.com, www.mozilla.org, www.pcmag.com]
games:
  weight: 6
  templates: [_, _ cheats, play _, _ walkthrough, _ game, _ strategy, _ rules, _ multiplayer, _ high score]
  subjects: [minecraft, solitaire, candy crush, chess, call of duty, sudoku, pokemon, poker, skyrim, mahjong, tetris,
    world of warcraft, scrabble, mario kart, halo, the sims, monopoly, zelda, angry birds, bingo, backgammon]
  look_alikes: [dark souls walkthrough, max payne cheats]
  hosts: [www.ign.com, www.gamefaqs.com, www.gamespot.com, www.pogo.com, www.miniclip.com, store.steampowered.com, www.chess.com]
health:
  templates: [_, _ symptoms, _ treatment, what causes _, _ doctor, _ medication, _ diagnosis, _ clinic, is _ hereditary]
  subjects: [migraine, asthma, insomnia, acne, arthritis, allergies, high cholesterol, anxiety, sinus infection, eczema,
    sprained ankle, depression, pink eye, sore throat, toothache, hypertension, vertigo, shingles, anemia, gout,
    carpal tunnel, sleep apnea, osteoporosis, glaucoma, bronchitis, ear infection, tinnitus, hypothyroidism]
  look_alikes: [floaters in my eye, weight loss tips, low blood pressure, knee pain, yellow teeth, what does the pancreas do]
  hosts: [www.webmd.com, www.mayoclinic.org, www.healthline.com, www.medicinenet.com, www.drugs.com, www.cdc.gov, medlineplus.gov]
home:
  weight: 8
  templates: [_, _ recipe, how to make _, easy _, homemade _, slow cooker _, _ for two, how to freeze _, baked _]
  subjects: [chicken, lasagna, banana bread, chili, meatloaf, pancakes, apple pie, pork chops, salmon, potato soup,
    brownies, pizza dough, pot roast, cornbread, macaroni and cheese, turkey, enchiladas, cheesecake, ribs, risotto]
  look_alikes: [charcoal smoker, calories in alcoholic beverages, clotted cream recipe, dark chocolate cake]
  hosts: [allrecipes.com, www.foodnetwork.com, www.epicurious.com, www.bhg.com, www.hgtv.com, www.marthastewart.com]
kids:
  weight: 3
  templates: [_ for kids, _ coloring pages, _ worksheets, _ preschool crafts, _ cartoons, _ homework help, _ bedtime story]
  subjects: [dinosaur, alphabet, princess, pirate, multiplication, farm animals, sesame street, unicorn, fractions, lego,
    spelling, dragon, robot, butterfly, snowman, shapes, fairy, rainbow, phonics, teddy bear]
  hosts: [pbskids.org, www.nickjr.com, www.funbrain.com, www.coolmath.com, www.scholastic.com, www.starfall.com]
news:
  weight: 7
  templates: [_ news, _ headlines, latest on _, _ breaking news, _ live coverage, _ newspaper, _ editorial, _ report]
  subjects: [cnn, fox, election, world, congress, hurricane, white house, bbc, wildfire, senate, ukraine, budget, snowstorm,
    nbc, supreme court, earthquake, traffic, governor, tornado, middle east]
  hosts: [www.cnn.com, www.foxnews.com, www.nytimes.com, www.usatoday.com, www.washingtonpost.com, www.reuters.com, www.npr.org]
recreation:
  weight: 7
  templates: [_, _ trips, _ for beginners, _ vacation, _ clubs, where to go _, _ gear, _ tours, _ season]
  subjects: [camping, fishing, hiking, boating, hunting, kayaking, scuba diving, bird watching, sailing, rv travel,
    rock climbing, wine tasting, rafting, backpacking, snorkeling, motorcycle touring, geocaching, horse riding]
  look_alikes: [churchills, cabin fever getaways, floating the river]
  hosts: [www.tripadvisor.com, www.expedia.com, www.kayak.com, koa.com, www.lonelyplanet.com, www.fieldandstream.com]
reference:
  weight: 6
  templates: [define _, _ definition, _ synonym, _ meaning, _ in spanish, how to spell _, _ etymology, _ encyclopedia]
  subjects: [irony, empathy, ubiquitous, metaphor, integrity, paradigm, ambiguous, serendipity, pragmatic, culture, thesis,
    resilient, nostalgia, eclectic, hyperbole, diligent, caveat, anecdote, epiphany, rhetoric, liaison, facetious]
  hosts: [en.wikipedia.org, www.merriam-webster.com, dictionary.reference.com, www.britannica.com, www.thesaurus.com, www.loc.gov]
regional:
  weight: 8
  templates: [_, _ near me, _ directions, city _, county _, _ locations, state _, _ parking]
  subjects: [dmv, post office, town hall, courthouse, airport, bus schedule, public library, chamber of commerce, zip code,
    property records, school district, visitor center, train station, farmers market, recycling center, sheriff]
  hosts: [www.mapquest.com, www.yellowpages.com, www.yelp.com, www.city-data.com, www.ca.gov, www.nyc.gov, www.texas.gov]
science:
  weight: 3
  templates: [_, _ explained, _ research, _ experiment, _ theory, _ diagram, _ equation, _ journal articles]
  subjects: [photosynthesis, black holes, evolution, gravity, plate tectonics, periodic table, quantum mechanics, volcano,
    climate, solar system, magnetism, calculus, ecology, thermodynamics, electricity, statistics, fossils, optics]
  look_alikes: [dark matter, speed of light, tropic of cancer]
  hosts: [www.nasa.gov, www.nature.com, www.sciencedaily.com, www.scientificamerican.com, www.space.com, www.usgs.gov]
shopping:
  weight: 11
  templates: [_, buy _, _ for sale, _ coupons, cheap _, _ deals, used _, _ free shipping, _ clearance, _ store]
  subjects: [amazon, shoes, furniture, mattress, handbags, tires, dresses, jewelry, laptop, toys, watches, sunglasses, rugs,
    luggage, curtains, boots, jeans, lawn mower, refrigerator, perfume, flowers, headphones, gift cards, bedding]
  look_alikes: [wooden bar stool, yellow curtains, back pack sale, step stool]
  hosts: [www.amazon.com, www.ebay.com, www.walmart.com, www.target.com, www.overstock.com, www.macys.com, www.etsy.com]
society:
  weight: 5
  templates: [_, _ history, _ law, _ organizations, _ debate, _ facts, _ rights, _ timeline]
  subjects: [civil war, immigration, genealogy, marriage, catholic church, voting, buddhism, veterans, adoption, divorce,
    social security, labor union, feminism, charity, constitution, judaism, philosophy, citizenship, military]
  look_alikes: [cancer horoscope, yellow ribbon meaning]
  hosts: [www.ancestry.com, www.biblegateway.com, www.history.com, www.findlaw.com, www.aclu.org, www.ssa.gov]
sports:
  weight: 7
  templates: [_, _ scores, _ schedule, _ standings, _ tickets, _ roster, _ highlights, _ playoffs, _ stats]
  subjects: [nfl, nba, yankees, college football, lakers, nascar, red sox, world cup, cowboys, hockey, golf, packers, tennis,
    baseball, soccer, steelers, cubs, celtics, basketball, broncos, volleyball, wrestling]
  look_alikes: [running back rankings, yellow card rules]
  hosts: [espn.go.com, www.nfl.com, www.nba.com, www.mlb.com, www.cbssports.com, bleacherreport.com, www.nhl.com]
