# What follows the calendar. Nothing here may match the ontology. Each subject fills the _ of each template.
month_templates: [_, _ ideas, _ deals, best _]
# Every month has as many subjects, since their order is the time of year.
months:
  january: {topic: business, subjects: [new year resolutions, gym membership, snow tires, ski resorts]}
  february: {topic: business, subjects: [super bowl party, valentines day, mardi gras, oscars]}
  march: {topic: sports, subjects: [march madness, st patricks day, spring break, tax return]}
  april: {topic: home, subjects: [easter baskets, prom dresses, seed potatoes, opening day]}
  may: {topic: home, subjects: [mothers day, graduation, lawn mowers, memorial day]}
  june: {topic: recreation, subjects: [fathers day, summer camp, wedding favors, air conditioners]}
  july: {topic: recreation, subjects: [fireworks, beach rentals, water parks, barbecue]}
  august: {topic: reference, subjects: [state fair, back to school, dorm furniture, fantasy football]}
  september: {topic: sports, subjects: [labor day, tailgating, apple picking, homecoming]}
  october: {topic: games, subjects: [fall foliage, world series, pumpkin patch, halloween costumes]}
  november: {topic: shopping, subjects: [veterans day, snow blowers, thanksgiving, black friday]}
  december: {topic: shopping, subjects: [christmas trees, stocking stuffers, hanukkah, new years eve]}
# A story is an invented name, a start with an end, so that it has a word of its own.
story_templates: [_, _ news, _ latest, _ video]
name_starts: [ash, bar, bel, bram, cal, carl, dal, dun, eld, fair, fen, gar, glen, hal, har, hol, kel, ken, lang, lin,
  mar, mel, nor, oak, pem, quin, rad, red, ros, sal, shel, stan, tal, thorn, up, van, wal, wex, win, yar]
name_ends: [borough, bourne, bridge, brook, bury, combe, cott, croft, dale, field, ford, gate, grave, ham, haven, hurst,
  land, leigh, mere, mont, moor, ridge, shaw, stead, stone, thorpe, ton, wick, wood, worth]
events: [scandal, trial, storm, recall, strike, verdict, merger, protest, rescue, election, flood]
