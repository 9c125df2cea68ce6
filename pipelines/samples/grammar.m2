S Ma arvan et homme sajab .
A 2 2|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0

S Eile ma läksin pood .
A 3 4|||R:NOM:FORM|||poodi|||REQUIRED|||-NONE-|||0
A 1 3|||R:WO|||läksin ma|||REQUIRED|||-NONE-|||1
A 3 4|||R:NOM:FORM|||poodi|||REQUIRED|||-NONE-|||1

S Mul on kaks koerad .
A 3 4|||R:NOM:FORM|||koera|||REQUIRED|||-NONE-|||0

S Me nägime palju ilusaid majad .
A 4 5|||R:NOM:FORM|||maju||majasid|||REQUIRED|||-NONE-|||0
