tintype_add_tests(light tintype_compare tintype_session)
gtest_discover_tests(light_tests TEST_SUFFIX /optix TEST_FILTER "-*/Wide" NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
                     PROPERTIES TIMEOUT 600 ENVIRONMENT TINTYPE_TEST_OPTIX=1)
