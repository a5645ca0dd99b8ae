package owlrdf

import (
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/rdf"
)

// The IRIs that have a meaning to the mapping. Every graph interns them first,
// so that their nodes are constants. Their order matters: constructors, restrictions,
// characteristics and the three parts of a reification are each taken as a range.
const (
	rdfType rdf.Node = iota + 1
	rdfFirst
	rdfRest
	rdfNil
	rdfSubject
	rdfPredicate
	rdfObject
	rdfProperty

	rdfsSubClassOf
	rdfsSubPropertyOf
	rdfsDomain
	rdfsRange
	rdfsClass
	rdfsDatatype
	rdfsResource

	owlClass
	owlRestriction
	owlDataRange
	owlObjectProperty
	owlDatatypeProperty
	owlAnnotationProperty
	owlOntologyProperty
	owlNamedIndividual
	owlOntology
	owlDeprecatedClass
	owlDeprecatedProperty
	owlTransitiveProperty
	owlSymmetricProperty
	owlAsymmetricProperty
	owlReflexiveProperty
	owlIrreflexiveProperty
	owlFunctionalProperty
	owlInverseFunctionalProperty
	owlAxiom
	owlAnnotation
	owlAllDisjointClasses
	owlAllDisjointProperties
	owlAllDifferent
	owlNegativePropertyAssertion
	owlImports
	owlVersionIRI
	owlEquivalentClass
	owlDisjointWith
	owlDisjointUnionOf
	owlHasKey
	owlEquivalentProperty
	owlPropertyDisjointWith
	owlInverseOf
	owlPropertyChainAxiom
	owlSameAs
	owlDifferentFrom
	owlIntersectionOf
	owlUnionOf
	owlOneOf
	owlComplementOf
	owlDatatypeComplementOf
	owlOnDatatype
	owlOnProperty
	owlOnProperties
	owlSomeValuesFrom
	owlAllValuesFrom
	owlHasValue
	owlHasSelf
	owlMinCardinality
	owlMaxCardinality
	owlCardinality
	owlMinQualifiedCardinality
	owlMaxQualifiedCardinality
	owlQualifiedCardinality
	owlOnClass
	owlOnDataRange
	owlWithRestrictions
	owlAnnotatedSource
	owlAnnotatedProperty
	owlAnnotatedTarget
	owlMembers
	owlDistinctMembers
	owlSourceIndividual
	owlAssertionProperty
	owlTargetIndividual
	owlTargetValue

	swrlImp
	swrlVariable
	swrlAtomList
	swrlBuiltinClass
	swrlClassAtom
	swrlDataRangeAtom
	swrlIndividualPropertyAtom
	swrlDatavaluedPropertyAtom
	swrlSameIndividualAtom
	swrlDifferentIndividualsAtom
	swrlBuiltinAtom
	swrlBody
	swrlHead
	swrlClassPredicate
	swrlDataRange
	swrlPropertyPredicate
	swrlBuiltin
	swrlArguments
	swrlArgument1
	swrlArgument2

	bkoRule
	bkoTable
	bkoVariableClass
	bkoUniqueName
	bkoSourceClass
	bkoAllEquivalentClasses
	bkoAllEquivalentProperties
	bkoConclusion
	bkoGiven
	bkoUnless
	bkoAsserted
	bkoSource
	bkoSuccesses
	bkoTrials
	bkoSeparate
	bkoVariable
	bkoParents
	bkoRows
	bkoStates
	bkoReliability
	bkoVote
	bkoUnused
	bkoNot
	bkoState

	firstFreeNode
)

var keywords = [firstFreeNode]string{
	rdfType:      dl.RDF + "type",
	rdfFirst:     dl.RDF + "first",
	rdfRest:      dl.RDF + "rest",
	rdfNil:       dl.RDF + "nil",
	rdfSubject:   dl.RDF + "subject",
	rdfPredicate: dl.RDF + "predicate",
	rdfObject:    dl.RDF + "object",
	rdfProperty:  dl.RDF + "Property",

	rdfsSubClassOf:    dl.RDFS + "subClassOf",
	rdfsSubPropertyOf: dl.RDFS + "subPropertyOf",
	rdfsDomain:        dl.RDFS + "domain",
	rdfsRange:         dl.RDFS + "range",
	rdfsClass:         dl.RDFS + "Class",
	rdfsDatatype:      dl.RDFS + "Datatype",
	rdfsResource:      dl.RDFS + "Resource",

	owlClass:                     dl.OWL + "Class",
	owlRestriction:               dl.OWL + "Restriction",
	owlDataRange:                 dl.OWL + "DataRange",
	owlObjectProperty:            dl.OWL + "ObjectProperty",
	owlDatatypeProperty:          dl.OWL + "DatatypeProperty",
	owlAnnotationProperty:        dl.OWL + "AnnotationProperty",
	owlOntologyProperty:          dl.OWL + "OntologyProperty",
	owlNamedIndividual:           dl.OWL + "NamedIndividual",
	owlOntology:                  dl.OWL + "Ontology",
	owlDeprecatedClass:           dl.OWL + "DeprecatedClass",
	owlDeprecatedProperty:        dl.OWL + "DeprecatedProperty",
	owlTransitiveProperty:        dl.OWL + "TransitiveProperty",
	owlSymmetricProperty:         dl.OWL + "SymmetricProperty",
	owlAsymmetricProperty:        dl.OWL + "AsymmetricProperty",
	owlReflexiveProperty:         dl.OWL + "ReflexiveProperty",
	owlIrreflexiveProperty:       dl.OWL + "IrreflexiveProperty",
	owlFunctionalProperty:        dl.OWL + "FunctionalProperty",
	owlInverseFunctionalProperty: dl.OWL + "InverseFunctionalProperty",
	owlAxiom:                     dl.OWL + "Axiom",
	owlAnnotation:                dl.OWL + "Annotation",
	owlAllDisjointClasses:        dl.OWL + "AllDisjointClasses",
	owlAllDisjointProperties:     dl.OWL + "AllDisjointProperties",
	owlAllDifferent:              dl.OWL + "AllDifferent",
	owlNegativePropertyAssertion: dl.OWL + "NegativePropertyAssertion",
	owlImports:                   dl.OWL + "imports",
	owlVersionIRI:                dl.OWL + "versionIRI",
	owlEquivalentClass:           dl.OWL + "equivalentClass",
	owlDisjointWith:              dl.OWL + "disjointWith",
	owlDisjointUnionOf:           dl.OWL + "disjointUnionOf",
	owlHasKey:                    dl.OWL + "hasKey",
	owlEquivalentProperty:        dl.OWL + "equivalentProperty",
	owlPropertyDisjointWith:      dl.OWL + "propertyDisjointWith",
	owlInverseOf:                 dl.OWL + "inverseOf",
	owlPropertyChainAxiom:        dl.OWL + "propertyChainAxiom",
	owlSameAs:                    dl.OWL + "sameAs",
	owlDifferentFrom:             dl.OWL + "differentFrom",
	owlIntersectionOf:            dl.OWL + "intersectionOf",
	owlUnionOf:                   dl.OWL + "unionOf",
	owlOneOf:                     dl.OWL + "oneOf",
	owlComplementOf:              dl.OWL + "complementOf",
	owlDatatypeComplementOf:      dl.OWL + "datatypeComplementOf",
	owlOnDatatype:                dl.OWL + "onDatatype",
	owlOnProperty:                dl.OWL + "onProperty",
	owlOnProperties:              dl.OWL + "onProperties",
	owlSomeValuesFrom:            dl.OWL + "someValuesFrom",
	owlAllValuesFrom:             dl.OWL + "allValuesFrom",
	owlHasValue:                  dl.OWL + "hasValue",
	owlHasSelf:                   dl.OWL + "hasSelf",
	owlMinCardinality:            dl.OWL + "minCardinality",
	owlMaxCardinality:            dl.OWL + "maxCardinality",
	owlCardinality:               dl.OWL + "cardinality",
	owlMinQualifiedCardinality:   dl.OWL + "minQualifiedCardinality",
	owlMaxQualifiedCardinality:   dl.OWL + "maxQualifiedCardinality",
	owlQualifiedCardinality:      dl.OWL + "qualifiedCardinality",
	owlOnClass:                   dl.OWL + "onClass",
	owlOnDataRange:               dl.OWL + "onDataRange",
	owlWithRestrictions:          dl.OWL + "withRestrictions",
	owlAnnotatedSource:           dl.OWL + "annotatedSource",
	owlAnnotatedProperty:         dl.OWL + "annotatedProperty",
	owlAnnotatedTarget:           dl.OWL + "annotatedTarget",
	owlMembers:                   dl.OWL + "members",
	owlDistinctMembers:           dl.OWL + "distinctMembers",
	owlSourceIndividual:          dl.OWL + "sourceIndividual",
	owlAssertionProperty:         dl.OWL + "assertionProperty",
	owlTargetIndividual:          dl.OWL + "targetIndividual",
	owlTargetValue:               dl.OWL + "targetValue",

	swrlImp:                      swrl + "Imp",
	swrlVariable:                 swrl + "Variable",
	swrlAtomList:                 swrl + "AtomList",
	swrlBuiltinClass:             swrl + "Builtin",
	swrlClassAtom:                swrl + "ClassAtom",
	swrlDataRangeAtom:            swrl + "DataRangeAtom",
	swrlIndividualPropertyAtom:   swrl + "IndividualPropertyAtom",
	swrlDatavaluedPropertyAtom:   swrl + "DatavaluedPropertyAtom",
	swrlSameIndividualAtom:       swrl + "SameIndividualAtom",
	swrlDifferentIndividualsAtom: swrl + "DifferentIndividualsAtom",
	swrlBuiltinAtom:              swrl + "BuiltinAtom",
	swrlBody:                     swrl + "body",
	swrlHead:                     swrl + "head",
	swrlClassPredicate:           swrl + "classPredicate",
	swrlDataRange:                swrl + "dataRange",
	swrlPropertyPredicate:        swrl + "propertyPredicate",
	swrlBuiltin:                  swrl + "builtin",
	swrlArguments:                swrl + "arguments",
	swrlArgument1:                swrl + "argument1",
	swrlArgument2:                swrl + "argument2",

	bkoRule:                    vocabulary + "Rule",
	bkoTable:                   vocabulary + "Table",
	bkoVariableClass:           vocabulary + "Variable",
	bkoUniqueName:              vocabulary + "UniqueName",
	bkoSourceClass:             vocabulary + "Source",
	bkoAllEquivalentClasses:    vocabulary + "AllEquivalentClasses",
	bkoAllEquivalentProperties: vocabulary + "AllEquivalentProperties",
	bkoConclusion:              vocabulary + "conclusion",
	bkoGiven:                   vocabulary + "given",
	bkoUnless:                  vocabulary + "unless",
	bkoAsserted:                vocabulary + "asserted",
	bkoSource:                  vocabulary + "source",
	bkoSuccesses:               vocabulary + "successes",
	bkoTrials:                  vocabulary + "trials",
	bkoSeparate:                vocabulary + "separate",
	bkoVariable:                vocabulary + "variable",
	bkoParents:                 vocabulary + "parents",
	bkoRows:                    vocabulary + "rows",
	bkoStates:                  vocabulary + "states",
	bkoReliability:             vocabulary + "reliability",
	bkoVote:                    vocabulary + "vote",
	bkoUnused:                  vocabulary + "unused",
	bkoNot:                     vocabulary + "not",
	bkoState:                   vocabulary + "state",
}
