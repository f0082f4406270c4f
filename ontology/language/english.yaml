words:
  pain: [pain, ache, hurt, sore]
  detail: [a, stage, 1, 2, 3, 4, iv, advanced, metastatic, terminal]
disease_links: [of, in, the, my]
off_topic: [dog, dogs, soundtrack, lyrics]
statements:
  i was diagnosed: [<i was|i am|im|ive been|i have been|i got|i> <maybe just|recently> diagnosed with <some detail> <disease>]
  just diagnosed: [<start> <maybe just|recently|newly> diagnosed with <some detail> <disease>]
  i have: [i have <some detail> <disease>]
  why me: [why did i get <disease>]
  my disease: [my <some detail> <disease>]
not_statements: [<do|if|think|could|can|worried> i have]
