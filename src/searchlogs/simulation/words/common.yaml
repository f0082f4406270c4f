# A place and a detail (or a year) after a topic's query make the long tail.
places: [san antonio, san diego, dallas, san jose, austin, jacksonville, el paso, memphis, tucson, fresno, sacramento,
  mesa, raleigh, oakland, tampa, cleveland, bakersfield, aurora, anaheim, riverside, lexington, stockton, cincinnati,
  pittsburgh, greensboro, lincoln, plano, orlando, irvine, durham, toledo, laredo, madison, buffalo, lubbock, reno,
  glendale, norfolk, spokane, tacoma, modesto, fontana, oxnard, yonkers, rochester, akron, augusta, amarillo,
  knoxville, worcester, chattanooga, eugene, salem, peoria, springfield, dayton, savannah, syracuse, pasadena, waco,
  topeka, erie, duluth, ohio, texas, florida, georgia, michigan, oregon, utah, iowa, maine, vermont, nevada, kansas,
  alaska, montana, idaho, canada, usa, uk, nyc, socal]
details: [area, downtown, county, north, south, east, west, metro, suburbs, online, today, tonight, tomorrow,
  this week, this weekend, next month, january, february, march, april, may, june, july, august, september, october,
  november, december, monday, tuesday, wednesday, thursday, friday, saturday, sunday, spring, summer, autumn, winter,
  free, cheap, best, top ten, list, map, photos, video, forum, blog, reviews, guide, faq, pdf, website, official site,
  phone number, address, hours, prices, info, ideas, tips, examples, nearby, local, open now, directory, updates]
# The ending that goes out of use as habits drift, and the one that takes its place.
fashions: [" dot com", " near me"]
# Largest first, each with a city that its people search for.
states: {CA: los angeles, TX: houston, FL: miami, NY: new york, IL: chicago, PA: philadelphia, OH: columbus,
  GA: atlanta, NC: charlotte, MI: detroit, NJ: newark, VA: richmond, WA: seattle, MA: boston, AZ: phoenix,
  IN: indianapolis, TN: nashville, MO: st louis, MD: baltimore, WI: milwaukee, MN: minneapolis, CO: denver,
  AL: mobile, SC: charleston, LA: new orleans, KY: louisville, OR: portland, OK: tulsa, CT: hartford, IA: des moines,
  MS: biloxi, AR: little rock, UT: provo, KS: wichita, NV: las vegas, NM: albuquerque, NE: omaha, WV: morgantown,
  ID: boise, HI: honolulu, ME: bangor, NH: nashua, RI: providence, MT: billings, DE: wilmington, SD: sioux falls,
  ND: fargo, AK: anchorage, DC: georgetown, VT: burlington, WY: cheyenne}
