# Ways to speak of the disease. All but `treatment` name it, and only `statement` is a first-person diagnosis.
naming:
  - pancreatic cancer
  - pancreatic cancer symptoms
  - pancreatic cancer survival rate
  - Pancreatic Cancer stages
  - cancer of the pancreas
  - pancreas cancer prognosis
  - pancreatic adenocarcinoma
  - early signs of pancreatic cancer
  - back pain and pancreatic cancer
  - is jaundice a sign of pancreatic cancer
  - stage 4 pancreatic cancer life expectancy
statement:
  - just diagnosed with pancreatic cancer
  - i was just diagnosed with pancreatic cancer
  - i have pancreatic cancer
  - I have been diagnosed with pancreatic cancer
  - i was told i have pancreatic cancer what to expect
  - why did i get cancer in pancreas
  - i have stage 3 pancreatic cancer
  - i was diagnosed with pancreatic cancer, now what?
relative:
  - my dad was diagnosed with pancreatic cancer
  - my mom has pancreatic cancer
  - my husband was just diagnosed with pancreatic cancer
  - my friend has pancreatic cancer what do i say
  - my sister was told she has pancreatic cancer
  - my dog was just diagnosed with pancreatic cancer
worried:
  - do i have pancreatic cancer
  - could i have pancreatic cancer
  - i think i have pancreatic cancer
  - how do i know if i have pancreatic cancer
  - i am afraid i have pancreatic cancer
  - what if i have pancreatic cancer
treatment:
  - whipple procedure
  - whipple procedure recovery time
  - whipple surgery
  - pancreaticoduodenectomy
  - distal pancreatectomy
  - folfirinox side effects
