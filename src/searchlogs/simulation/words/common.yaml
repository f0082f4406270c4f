# A place and a detail (or a year) after a topic's query make the long tail.
places: [new york, los angeles, chicago, houston, phoenix, philadelphia, san antonio, san diego, dallas, san jose,
  austin, jacksonville, columbus, charlotte, indianapolis, seattle, denver, boston, el paso, nashville, detroit,
  portland, las vegas, memphis, louisville, baltimore, milwaukee, albuquerque, tucson, fresno, sacramento, mesa,
  atlanta, omaha, raleigh, miami, oakland, minneapolis, tulsa, tampa, wichita, cleveland, bakersfield, aurora,
  anaheim, honolulu, riverside, lexington, stockton, cincinnati, pittsburgh, greensboro, lincoln, plano, orlando,
  irvine, newark, durham, toledo, laredo, madison, buffalo, lubbock, reno, glendale, norfolk, boise, richmond,
  spokane, tacoma, modesto, fontana, oxnard, yonkers, rochester, akron, augusta, mobile, amarillo, knoxville,
  worcester, providence, chattanooga, eugene, salem, peoria, springfield, dayton, savannah, syracuse, pasadena,
  waco, hartford, fargo, billings, provo, topeka, erie, duluth, bangor, ohio, texas, florida, georgia, michigan,
  oregon, utah, iowa, maine, vermont, nevada, kansas, alaska, montana, idaho, canada, usa, uk, nyc, socal]
details: [area, downtown, county, north, south, east, west, metro, suburbs, online, today, tonight, tomorrow,
  this week, this weekend, next month, january, february, march, april, may, june, july, august, september, october,
  november, december, monday, tuesday, wednesday, thursday, friday, saturday, sunday, spring, summer, autumn, winter,
  free, cheap, best, top ten, list, map, photos, video, forum, blog, reviews, guide, faq, pdf, website, official site,
  phone number, address, hours, prices, info, ideas, tips, examples, nearby, local, open now, directory, updates]
# Largest first.
states: >-
  CA TX FL NY IL PA OH GA NC MI NJ VA WA MA AZ IN TN MO MD WI MN CO AL SC LA KY
  OR OK CT IA MS AR UT KS NV NM NE WV ID HI ME NH RI MT DE SD ND AK DC VT WY
