<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">
  <TEI><teiHeader>
    <fileDesc>
      <titleStmt><title xml:lang="fr">La céramique sigillée</title><author>Auteur Exemple</author></titleStmt>
      <publicationStmt><publisher>Éditions Exemple</publisher><date when="2019"/><idno type="inistIdentifier">tei-1</idno></publicationStmt>
    </fileDesc>
    <profileDesc>
      <abstract xml:lang="fr"><p>Un four produit la céramique en Gaule.</p></abstract>
      <textClass>
        <keywords scheme="inist-francis" xml:lang="fr">
          <term>Céramique</term>
          <term>Four</term>
          <term>Gaule</term>
        </keywords>
        <keywords scheme="author" xml:lang="fr">
          <term>sigillée</term>
        </keywords>
      </textClass>
    </profileDesc>
  </teiHeader></TEI>
  <TEI><teiHeader>
    <fileDesc>
      <titleStmt><title xml:lang="fr">Une sépulture gauloise</title><author>Auteur Exemple</author></titleStmt>
      <publicationStmt><publisher>Éditions Exemple</publisher><date when="2019"/><idno type="inistIdentifier">tei-2</idno></publicationStmt>
    </fileDesc>
    <profileDesc>
      <abstract xml:lang="fr"><p>La sépulture contient une épée et une amphore.</p></abstract>
      <textClass>
        <keywords scheme="inist-francis" xml:lang="fr">
          <term>Sépulture</term>
          <term>Épée</term>
        </keywords>
        <keywords scheme="author" xml:lang="fr">
          <term>tombe à armes</term>
        </keywords>
      </textClass>
    </profileDesc>
  </teiHeader></TEI>
  <TEI><teiHeader>
    <fileDesc>
      <titleStmt><title xml:lang="fr">Une épave à Marseille</title><author>Auteur Exemple</author></titleStmt>
      <publicationStmt><publisher>Éditions Exemple</publisher><date when="2019"/><idno type="inistIdentifier">tei-3</idno></publicationStmt>
    </fileDesc>
    <profileDesc>
      <abstract xml:lang="fr"><p>L’épave livre des amphores et de la céramique.</p></abstract>
    </profileDesc>
  </teiHeader></TEI>
</teiCorpus>
